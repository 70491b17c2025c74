from gui.welcome import Entry
from resources.examples import EXAMPLES
from tests.gui.kit import visible


def test_the_welcome_page_opens_recent_files_and_examples(window, document, settle, tmp_path):
    (tmp_path / "trips.csv").write_text("mode,time\n" + "car,5\nbus,9\n" * 6)
    window.files.recent.add(tmp_path / "trips.csv")
    settle()
    entries = {entry.name: entry for entry in visible(window.welcome, Entry)}
    assert set(entries) == {"trips.csv", *(example.title for example in EXAMPLES)}
    entries["trips.csv"].click()
    settle()
    assert len(document.study.survey) == 12
    window.files.close_action.trigger()
    next(each for each in visible(window.welcome, Entry) if each.name == EXAMPLES[0].title).click()
    settle()
    assert document.selected == EXAMPLES[0].path.stem


def test_the_examples_are_named_and_described_in_full_in_the_smallest_window(window, settle):
    window.resize(960, 460)
    settle()
    for entry, example in zip(visible(window.welcome, Entry), EXAMPLES, strict=True):
        (name, _, _), (description, _, place) = entry._lines(entry.width())
        assert (name, description) == (example.title, example.description) and entry.rect().contains(place)
