"""Code that was not written for the oracle is recognised, and judged with care."""

import itertools
import linecache
import re
import textwrap

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeRegressor

from mlbasics.oracle import check
from mlbasics.oracle.loops import trees, votes
from mlbasics.oracle.recognition import parse_hint, recognise
from tests.oracle import real_code as real

CELLS = itertools.count()


@pytest.fixture
def few_ways(monkeypatch):
    """Three ways of calling are enough for this code, and take less time."""
    monkeypatch.setattr("mlbasics.oracle.recognition.survey.WAYS", 3)


def cell(source, *edits):
    """Run a source as a notebook would, after these replacements."""
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    file, names = f"<cell {next(CELLS)}>", {}
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    exec(compile(source, file, "exec"), names)
    return names


@pytest.mark.parametrize(
    ("source", "name", "words"),
    [
        (real.KNN, "KNN", "weights='distance': right, kNN with weights 1/d,"),
        (real.MUTE, "MyKNN", r"train\(a=X, b=y\) answer = fitted.classify\(c=U\)"),
        (real.SCORED, "knn", "Euclidean distance, for two classes only"),
        (real.PARZEN, "parzen", "quartic kernel of width h"),
        (real.POTENTIALS, "Potentials", r"whole charges and the .*1/\(1 \+ z\)"),
        (real.LOGISTIC, "logit", r"b=learnt\[1\], w=learnt\[0\]"),
        (real.WRAPPED, "logit", r"b=learnt\[1\], w=learnt\[0\]"),
        (real.SVM, "svm", "the classes -1, 1"),
        (real.PERCEPTRON, "Perceptron", "for u in U"),
        (real.TREE, "build_tree", "by Gini impurity"),
        (real.BOOSTING, "Boosting", "squared loss from the best constant"),
        (real.NEWTON, "boosting", "Newton leaves"),
        (real.ADABOOST, "adaboost", "least weighted error"),
        (real.REWEIGHTED, "boost", "AdaBoost on stumps"),
    ],
    ids=lambda value: "" if "\n" in value else value[:12],
)
def test_right_code_is_named_by_its_variant(source, name, words):
    [finding] = recognise(cell(source)[name])
    assert finding.verdict == "right", finding
    assert re.search(words, " ".join(str(finding).split()))


@pytest.mark.parametrize(
    ("source", "name", "edit", "mistake"),
    [
        (real.KNN, "KNN", ("[:self.k]", "[1:self.k + 1]"), "nearest object is skipped"),
        (real.KNN, "KNN", ("argsort(d)", "argpartition(d, self.k)"), ""),
        (
            real.KNN,
            "KNN",
            ("1 / (d[near] + 1e-9)", "d[near]"),
            "grow with the distance",
        ),
        (
            real.PARZEN,
            "parzen",
            ("axis=1) / h", "axis=1) ** 2 / h"),
            "squared distance",
        ),
        (real.LOGISTIC, "logit", ("+ b > 0", "- b > 0"), ""),
        (real.PERCEPTRON, "Perceptron", ("<= 0", "< 0"), ""),
        (real.TREE, "build_tree", (">= max_depth", "> max_depth"), "one level deeper"),
        (real.TREE, "build_tree", ("side.sum() * ", ""), "not weighted"),
        (real.BOOSTING, "Boosting", ("self.start + ", ""), "the starting constant"),
        (real.BOOSTING, "Boosting", ("(tree.pr", "(self.trees[-1].pr"), "last tree"),
        (real.ADABOOST, "adaboost", ("sum(alpha * ", "sum("), "ignores the stumps'"),
    ],
    ids=lambda value: "" if "\n" in value else str(value)[:16],
)
@pytest.mark.usefixtures("few_ways")
def test_wrong_code_gets_a_counterexample_that_can_be_pasted(
    source, name, edit, mistake
):
    wrong = cell(source, *edit)
    [finding] = recognise(wrong[name])
    assert finding.verdict == "wrong", finding
    assert mistake in finding.mistake
    assert bool(mistake) == bool(finding.mistake)
    pasted = re.search(r"found:\n(.*)\nExpected: (\[.*?\])", finding.message, re.S)
    code, expected = textwrap.dedent(pasted[1]), eval(pasted[2], {"any": np.nan})

    def misses(names):
        exec(code, names := names | {"np": np})
        return np.any(np.abs(np.array(names["answer"], float) - expected) > 0.01)

    if finding.message.startswith("It raised"):
        with pytest.raises(ValueError, match="out of bounds"):
            misses(wrong)
    else:
        assert misses(wrong)
    if finding.family not in ("logistic", "adaboost"):  # where right answers differ
        assert not misses(cell(source))


def test_a_counterexample_is_small():
    [finding] = recognise(cell(real.KNN, "[:self.k]", "[1:self.k + 1]")["KNN"])
    assert re.search(r"y = np.array\(\[\d, \d(, \d)?\]\)", finding.message)


def test_a_variant_that_it_does_not_know_is_not_wrong(few_ways):
    odd = cell(real.KNN, "else None", "else 1 / np.log(1.01 + 30 * d[near]) ** 3")
    [finding] = recognise(odd["KNN"], "knn,weights=uniform")
    assert finding.verdict == "unknown"


def test_a_guess_never_leads_to_wrong_until_the_user_confirms_it(few_ways):
    edits = "x_test, y_test, k)", "x_test, y_test, zz)", ":k]", "1:zz + 1]"
    knn = cell(real.SCORED, *edits)["knn"]
    assert recognise(knn)[0].verdict == "unknown"
    assert recognise(knn, "knn,zz=k")[0].verdict == "wrong"


def test_the_adapter_that_is_offered_settles_the_matter():
    source = real.KNN.replace("= data, labels", "= data['rows'], labels")
    [finding] = recognise(cell(source)["KNN"])
    assert finding.verdict == "unknown"
    adapter = textwrap.dedent(finding.message.split("correct it:\n")[1])
    mended = cell(source + adapter, "data=X", "data={'rows': X}")
    assert recognise(mended["knn_adapter"])[0].verdict == "right"


def test_the_adapter_starts_from_the_plain_call():
    [finding] = recognise(cell(real.MUTE, "= a, b", "= a.rows, b")["MyKNN"])
    assert (
        "fitted.train(a=X, b=y)\n      return fitted.classify(c=U)" in finding.message
    )


def test_a_share_in_place_of_its_log_odds_is_named(few_ways):
    edits = (
        *("y.mean(), [], y.mean()", "y.mean(), [], logit(y.mean())"),
        *("y - f", "y - expit(f)", "return self", "return expit(self"),
        *("in self.trees)", "in self.trees))", "import numpy as np", ""),
    )
    source = "from scipy.special import expit, logit" + real.BOOSTING
    assert "log-odds" in recognise(cell(source, *edits)["Boosting"])[0].mistake


def test_the_numbers_of_classes_are_not_taken_for_regression():
    edits = (
        *(
            "= data, labels",
            "= data, labels\n        "
            "self.names, self.labels = np.unique(labels, return_inverse=True)",
        ),
        *("return answers", "return self.names[answers]"),
    )
    [finding] = recognise(cell(real.KNN, *edits)["KNN"], "weights=uniform")
    assert finding.variant.startswith("kNN with equal weights")


def test_a_class_without_any_telling_word_is_tried():
    edits = (
        "MyKNN",
        "Model",
        ".argsort()",
        "",
        "row[",
        "sorted(range(len(row)), key=row.item)[",
    )
    assert recognise(cell(real.MUTE, *edits)["Model"])[0].verdict == "right"


def test_a_threshold_of_a_half_on_the_score_does_not_pass(few_ways):
    [finding] = recognise(cell(real.LOGISTIC, "+ b > 0", "+ b > 0.5")["logit"])
    assert "favours one class" in finding.message


def test_least_squares_does_not_pass_for_logistic_regression():
    [finding] = recognise(cell(real.LEAST_SQUARES)["logistic_regression"])
    assert finding.verdict == "unknown"
    assert "least squares" in finding.message


def test_no_algorithm_goes_unmentioned_beside_a_right_one(tmp_path):
    others = """
        class KNN:
            def train(self, a, b): a.rows
            def classify(self, c): pass
        class Bayes:
            def fit(self, X, y): pass
            def predict(self, X): pass
        class Scaler:
            def fit(self, X): pass
            def transform(self, X): pass
        class Perceptron(Absent): pass
        def knn_by_name(table, name): return MyKNN().train(table.rows, table[name])
        def kmeans(X, k): pass
        def svm(X, y): return X y
        def fit(self, X, y): self.X, self.y = X, y
        def hyperplane(x, w, b, margin): return (b + margin - w[0] * x) / w[1]
        def accuracy(y, answers): return np.mean(y == answers)
        def tune_knn(X, y, k): return MyKNN(k)
    """
    (tmp_path / "mine.py").write_text(real.MUTE + textwrap.dedent(others))
    report = check(str(tmp_path / "mine.py"))
    unknown = ["KNN", "Bayes", "Perceptron", "knn_by_name", "kmeans", "svm"]
    verdicts = {finding.name: finding.verdict for finding in report.findings}
    assert verdicts == {"MyKNN": "right"} | dict.fromkeys(unknown, "unknown")
    assert report.verdict == "unknown"


def test_an_endless_loop_and_its_files_do_no_harm(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mlbasics.oracle.recognition.binding.SECONDS", 0.1)
    edit = (
        "answers = []",
        "open('picture', 'w').close()\n        while True:\n            answers = 0",
    )
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    [finding] = recognise(cell(real.KNN, *edit)["KNN"], "knn,weights=uniform")
    assert finding.verdict == "unknown"
    assert not [*tmp_path.iterdir()]
    assert np.array_equal(before, np.random.get_state()[1])  # noqa: NPY002


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (real.ROWS, "how_many=k"),
        (real.GLOBALS, "regression with equal weights, Manh"),
        (real.PARTS, "metric=Euclidean()"),
    ],
    ids=["by the file's own call", "on the script's globals", "with its own distance"],
)
def test_a_file(tmp_path, source, words):
    (tmp_path / "knn.py").write_text(source)
    report = check(str(tmp_path / "knn.py"))
    assert report.verdict == "right"
    assert words in str(report.findings[0])


def test_a_librarys_instance():
    [finding] = recognise(KNeighborsClassifier(weights="distance"))
    assert "weights 1/d" in finding.variant


def test_a_bad_hint_is_refused():
    with pytest.raises(ValueError, match="neither a family"):
        parse_hint("forest")


def test_the_loop_forms_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, t = rng.normal(size=(30, 2)), rng.normal(size=30)
    y, rows = (t + X[:, 0] > 0) * 1, X.tolist()
    tree = DecisionTreeRegressor(max_depth=3).fit(X, t).predict(X)
    ours = trees.tree_answers(rows, t.tolist(), rows, 3, "squared error")
    assert np.allclose(ours, tree)
    ada = AdaBoostClassifier(n_estimators=5).fit(X, y).predict(X)
    ours = trees.adaboost_answers(rows, y.tolist(), 5, "Gini impurity")
    assert np.array_equal(ours, ada)
    U = rng.normal(size=(9, 2))
    ours = votes.weighted_answers(
        rows, y.tolist(), U.tolist(), 3, 0, lambda d, k, h: [1] * k, votes.vote
    )
    assert np.array_equal(ours, KNeighborsClassifier(3).fit(X, y).predict(U))
