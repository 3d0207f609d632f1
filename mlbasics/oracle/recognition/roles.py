"""Tell from a parameter's name what it probably means.

A name is matched in lower case, without its underscores. The first match counts.
"""

import re

COUNT = "(n|no|nb|num|number|max|maximum|total)?(of)?"
LABEL = "(y|ys|labels?|targets?|class(es)?|outputs?|answers?|outcomes?|responses?)"

SETTINGS = {
    "k": r"k|n|k(val(ue)?|nn|n|num|near.*)|(top|num|n|best)k|nn"
    r"|.*nei[gh]+bou?rs?(count|num)?",
    "h": "h|hs|.*width|.*radius|window(size)?|sigma|bw|r",
    "depth": ".*depth.*|max(height|levels?)",
    "rounds": rf"{COUNT}(iter|itr|it|epoch|epoc|step|round|estimator|tree|clf"
    r"|stump|learner"
    r"|classifier|model|weak|boost|pass|cycle|stage|loop)(s|es|ations?|ers?|classifiers?"
    r"|learners?|ingrounds?)?(num|count|max|number)?|t|m|numit|maxit",
    "rate": "l(earn(ing)?)?r(ate)?|.*le[a-z]*rate|eta0?|alpha|rate|step(size)?"
    "|shrinkage|nu|lrinit",
}
"""The settings that the oracle varies from case to case."""

CONSTANTS = {
    r"min.*(leaf|size|child).*": "1",
    r"min.*(sample|split|obs|node|point|instance|row).*(?<!gain)": "2",
    r"min.*(gain|impurity|decrease|improv).*": "1e-9",
    r"tol(erance)?|.*convergence.*|grad.*thresh.*": "1e-9",
    r"subsampl.*|colsample.*|samplerat.*": "1.0",
    r"(mini)?batch(size)?": "8",
    r"lam(b?da?)?(param|reg|val|value)?|lmbda?|l[12](reg|penalty|lambda)?|regcoef"
    r"|reg(ulari[sz]ation)?(param(eter)?|strength|lambda|rate|term|factor)?": "0.001",
    r"c": "10.0",
}
"""What is always given, so that pruning, sampling and penalties stay out of the way."""

NEEDED = {
    rf"{COUNT}(features?|dim(ension)?s?|inputs?|attributes?)(?<!^features)(?<!^inputs)"
    r"(?<!^input)(?<!^attributes)|input(size|dim|length)|feature(size|count|num)": [
        "n"
    ],
    r"(n|no|nb|num|number)(of)?(class(es)?|labels)|class(count|num)": ["C"],
    r"(n|num)(samples|train)": ["len(y)"],
    r"(init(ial)?)?(w|weights?|thetas?|betas?|coef.*|param(eter)?s)"
    r"(0|in|init(ial)?)?": [
        "np.zeros(n)",
        "np.zeros((n, 1))",
        "np.zeros(n + 1)",
        "np.zeros((1, n))",
    ],
    r"(init(ial)?)?(b|bias|intercept)(0|in|init(ial)?)?": ["0.0"],
    r"p|power|order": ["2"],
    r"thresh(old)?|cutoff": ["0.5"],
    r"eps(ilon)?": ["1e-9"],
    r"verbose|debug|plot.*|print.*|show.*": ["False"],
    r"seed|randomstate": ["0"],
    r"(cur(r|rent)?)?(depth|level)|counter": ["0"],
    r"featuretypes": ['["real"] * n'],
    r"features|attributes|columns|cols|featurenames": ["list(range(n))"],
    r"(target|label|class)(col(umn)?|name|attr(ibute)?|feature|var)?(name)?": [
        '"label"'
    ],
    r"(?!metric).*(model|estimator|learner|constructor|regressor).*": [
        "sklearn.tree.DecisionTreeRegressor",
        "sklearn.tree.DecisionTreeRegressor(max_depth=depth)",
    ],
    r"kernel.*|k|window.*": ["lambda z: np.exp(-z * z / 2)"],
    r".*(dist|metric).*": ["lambda a, b: np.linalg.norm(np.subtract(a, b), axis=-1)"],
}
"""What to try for a parameter that has no default. `n` features, `C` classes."""

PARTS = {
    "metric|dist": "euclid|dist|metric",
    "kernel|^k$": "kernel|gauss|epan",
    "loss": "loss|mse|devian",
}
"""Words of a parameter that takes a function, and of the file's own such functions."""

DATA = {
    "spare y": rf"{LABEL}(test|val|dev|true).*"
    rf"|(test(ing)?|val(id(ation)?)?|dev){LABEL}",
    "spare X": "(x|data)(val|dev).*|(val(id(ation)?)?|dev)(x|data|set|features)",
    "y": rf"(train(ing)?|data|known|all)?(set|data)?{LABEL}(tr(ain(ing)?)?|data|set|arr"
    r"(ay)?|list|vec(tor)?|mat|values?|s)?|classlabels|d|t|yy",
    "U": r".*(test|query|queries|new|unknown|unseen|pred).*|u|z|q|inx|x[0iqt]|xte"
    r"|(input|data|target)?(point|sample|instance|row|obj(ect)?|item|example|vector)",
    "X": r"xs?|xx|x(tr|mat|arr|in).*|.*(train|data|feature|input).*|df|samples|points"
    r"|rows|examples|instances|objects|anchors|prototypes|s",
}

LEARNT = (
    r"(final|trained|learned|opt|best)?(w|weights?|thetas?|betas?|coef.*|param(eter)?s"
    r"|b|bias|intercept|.*tree.*|node|root|.*models?|.*stumps?|.*classifier.*|clfs?"
    r"|alphas?|.*learners|estimators|ensemble|.*nei[gh]+bou?rs|f0|init.*|base.*|gammas?)"
)
"""The names of what training returns and prediction takes."""


def matches(pattern: str, name: str) -> bool:
    """Tell whether the whole of a name fits the pattern."""
    return bool(re.fullmatch(pattern, name.lower().replace("_", "")))


def role(name: str, roles: dict[str, str]) -> str:
    """Return the first of the roles whose pattern the name fits, if any."""
    return next((key for key, pattern in roles.items() if matches(pattern, name)), "")
