import pytest

from gui.frame.errors import ErrorReporter


def test_an_unexpected_exception_gives_one_dialog_and_a_log_and_keeps_the_work(qtbot, window, document, example):
    reporter = ErrorReporter(window)
    with pytest.raises(ValueError) as raised:
        raise ValueError("<b>100%s</b>")
    for _ in range(3):
        reporter.report(raised.type, raised.value, raised.tb)
    qtbot.waitUntil(lambda: reporter.dialog is not None)
    assert window.findChildren(type(reporter.dialog)) == [reporter.dialog]
    assert "ValueError: <b>100%s</b>" in reporter.dialog.details.toPlainText()
    assert reporter.log.read_text("utf-8").count("Traceback") == 3
    assert document.study is example
    reporter.dialog.accept()
