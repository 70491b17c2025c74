from dataclasses import replace

from core.spec import Setup


def test_the_doctor_finds_a_constant_on_every_alternative_and_repairs_it(traveller):
    user = traveller
    user.cell("Constant", "car")
    problem = user.diagnosis()[0]
    assert (problem.severity, user.tab.doctor.badge.text()) == ("error", "1 problem to solve")
    user.press(user.tab.doctor, problem.repairs[0].label)
    assert not [each for each in user.diagnosis() if each.severity == "error"]


def test_an_unready_study_is_sent_to_the_data_tab(traveller, document):
    traveller.open(replace(document.study, setup=Setup(), models={}))
    with traveller.qtbot.waitSignal(traveller.tab.go_to) as sent:
        traveller.press(traveller.tab.waiting, "Go to Data")
    assert sent.args == ["data"]
