from core.spec.forecast import Change, Scenario


def set_fare(document, factor):
    setup, change = document.study.setup, Change(action="scale", attribute="cost", alternatives="train", value=factor)
    forecast = setup.forecast.with_scenario("Cheaper trains", Scenario(changes=(change,)))
    document.edit_setup("fare", setup.but(forecast=forecast))


def kept(document):
    return sorted(key.partition(" ")[0] for key in document.study.results["travel-mode"].findings)


def test_findings_of_earlier_scenarios_are_dropped_and_undo_has_its_own(window, document, estimated, settle):
    tab = window.show_tab("forecast")
    tab.questions.choose("diversion")
    settle()
    tab.questions.choose("shares")
    shown = []
    for factor in (0.5, 0.6, 0.7):
        set_fare(document, factor)
        settle()
        shown.append(tab.view.finding.finding)
        assert kept(document) == ["estimates", "shares"]
    document.undo()
    settle()
    assert tab.view.finding.finding is shown[1] and kept(document) == ["estimates", "shares"]
