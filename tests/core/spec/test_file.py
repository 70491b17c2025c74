import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.results import InputError
from core.spec import Alternative, Data, Join, LatentClass, Model, Nest, Note, Options, Parameter, Setup, Spec
from core.spec.file import parse_spec, read_spec, spec_text, write_spec
from core.spec.forecast import Change
from core.spec.scope import Scope

words = st.text(st.characters(codec="utf-8"), min_size=1, max_size=6).filter(lambda text: text != "*")
some = st.lists(words, max_size=2).map(tuple)
reals = st.none() | st.floats(allow_nan=False)


def tables(values):
    return st.dictionaries(words, values, max_size=3)


@st.composite
def specs(draw):
    codes = st.none() | st.integers(-99, 99) | st.floats(-9, 9) | st.booleans() | words
    alternatives = draw(
        tables(st.builds(Alternative, code=codes, available=st.none() | words, attributes=tables(words)))
    )
    joins = st.lists(st.builds(Join, file=words, on=tables(words)), max_size=1).map(tuple)
    notes = st.builds(Note, label=words, missing=st.none() | st.lists(st.floats(-99, 0) | words, max_size=2).map(tuple))
    data = st.builds(Data, file=words, choice=words, keep=st.none() | words, person=some, traits=some, joins=joins)
    setup = Setup(
        data=draw(data), variables=draw(tables(words)), alternatives=alternatives, columns=draw(tables(notes))
    )
    distributions = st.sampled_from([None, "normal", "rayleigh"])
    model = Model(
        utilities={name: draw(words) for name in alternatives},
        parameters=draw(
            tables(st.builds(Parameter, start=reals, upper=reals, fixed=reals, distribution=distributions))
        ),
        nests=draw(tables(st.builds(lambda m, name: Nest(members=m, lambda_=name), tables(words), words))),
        classes=draw(tables(st.builds(LatentClass, membership=words))),
        options=draw(st.builds(Options, draws=st.none() | st.integers(1, 9999), correlated=some)),
    )
    return Spec(setup=setup, model=model)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(specs())
def test_a_model_file_reads_back_as_it_was_written(spec):
    again = parse_spec(spec_text(spec))
    assert again == spec
    assert again.fits_like(spec)
    assert list(again.model.parameters) == list(spec.model.parameters)


def test_the_data_file_is_relative_to_the_model_file(tmp_path):
    (tmp_path / "models").mkdir()
    spec = Spec(setup=Setup(data=Data(file=str(tmp_path / "data" / "s.csv"))))
    write_spec(spec, tmp_path / "models" / "m.toml")
    assert 'file = "../data/s.csv"' in (tmp_path / "models" / "m.toml").read_text()
    assert read_spec(tmp_path / "models" / "m.toml") == spec


def test_a_model_file_in_a_linked_folder_finds_its_data(tmp_path):
    (tmp_path / "far" / "models").mkdir(parents=True)
    try:
        (tmp_path / "linked").symlink_to(tmp_path / "far" / "models")
    except OSError:
        pytest.skip("this account may not make links")
    spec = Spec(setup=Setup(data=Data(file=str(tmp_path / "s.csv"))))
    write_spec(spec, tmp_path / "linked" / "m.toml")
    assert read_spec(tmp_path / "linked" / "m.toml") == read_spec(tmp_path / "far" / "models" / "m.toml") == spec


@pytest.mark.parametrize("on", ['"pid"', '["pid"]', '{ pid = "pid" }'])
def test_a_key_that_both_tables_call_the_same_is_named_once(on):
    assert parse_spec(f'[[data.joins]]\nfile = "x"\non = {on}').setup.data.joins[0].on == {"pid": "pid"}


@pytest.mark.parametrize("zone", [7, [7], "7"])
def test_a_numbered_alternative_needs_no_quotes(zone):
    change = Change(action="introduce", alternatives=zone, like=3)
    assert (change.alternatives, change.like) == (("7",), "3")


def test_a_path_from_windows_is_read_anywhere(tmp_path):
    (tmp_path / "m.toml").write_text("[data]\nfile = 'data\\trips.csv'")
    assert read_spec(tmp_path / "m.toml").setup.data.file == str(tmp_path.resolve() / "data" / "trips.csv")


def test_a_file_from_notepad_is_read(tmp_path):
    (tmp_path / "m.toml").write_bytes('\ufeff[data]\r\nchoice = "手段"\r\n'.encode())
    assert read_spec(tmp_path / "m.toml").setup.data.choice == "手段"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[data]\nchoise = "x"', "Did you mean choice?"),
        ("[paramters]", "Did you mean parameters?"),
        ('[alternatives.car]\nutilty = "0"', "Did you mean utility?"),
        ('[parameters]\nb = { distribution = "lognromal" }', "Did you mean lognormal?"),
        ('[nests.n]\nmembers = ["a"]\nlamda = 1', "Did you mean lambda?"),
        ('[[data.joins]]\nfile = "x"\non = {}\nprefx = "a"', "Did you mean prefix?"),
        ("[parameters]\nb = { fixed = true }", "parameters.b.fixed can't be True"),
        ("[model]\ndraws = 0", "model.draws can't be 0"),
        ("[data]\nchoice = x", "line 2"),
        ("[parameters]\nb = { start = 0,5 }", "as in -0.5 and 1000. That line is: b = { start = 0,5 }"),
        ('[data]\nfile = "C:\\Users\\me.csv"', "Write / between folders"),
        ('[data]\nkeep = "a\n + b"', "several lines"),
        ("[data]\n[data]", "only once"),
        ("[alternatives.city bus]", "goes in quotes"),
        ('[model]\nfamily = "nested_logit"', "[nests]"),
    ],
)
def test_a_mistake_names_its_place_and_the_nearest_key(text, words):
    with pytest.raises(InputError) as caught:
        parse_spec(text)
    assert words in str(caught.value)


def test_derived_columns_that_double_at_each_step_are_refused_quickly():
    variables = {"v0": "x", **{f"v{i}": f"v{i - 1} + v{i - 1}" for i in range(1, 60)}}
    with pytest.raises(InputError, match="too deep or too long"):
        Scope(Setup(variables=variables), ["x"]).column("v59", "a test")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[data]\nchoice = 3", "data.choice can't be 3. It should be text in quotes."),
        ("[model]\ndraws = 1.5", "model.draws can't be 1.5. It should be a whole number."),
        ("[columns.a]\nmissing = [[]]", "columns.a.missing.0 can't be []. It should be a number, or text in quotes."),
    ],
)
def test_a_value_of_the_wrong_kind_is_told_once_in_plain_words(text, message):
    with pytest.raises(InputError) as raised:
        parse_spec(text)
    assert str(raised.value) == message


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("data.skip", "'no_choice'"),
        ("data.joins", "{ file = 'x', on = 'id' }"),
        ("columns.a.missing", "-99"),
        ("nests.n.lambda = 1\nnests.n.members", "'car'"),
        ("network.leave_out", "17"),
        ("forecast.scenarios.s.changes", "{ action = 'withdraw', alternatives = 'car' }"),
    ],
)
def test_a_list_of_one_needs_no_brackets(key, value):
    assert parse_spec(f"{key} = {value}") == parse_spec(f"{key} = [{value}]")


def test_a_mistake_in_a_list_of_one_is_named():
    with pytest.raises(InputError, match=r"joins.0.prefx is not a known key. Did you mean prefix"):
        parse_spec("[data.joins]\nfile = 'x'\non = 'id'\nprefx = 'a'")
