"""Fit the stance model, and measure it on documents that it was not fitted to."""

from collections import defaultdict
from collections.abc import Sequence
from zlib import crc32

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from doc2dial.core.answer import Stance
from doc2dial.dialogue.stance.model import StanceModel
from doc2dial.training.stance.examples import StanceExample

_FEWEST_DOCUMENTS = 3  # a feature of fewer documents would only tell them apart
_FOLDS = 10


def fit(examples: Sequence[StanceExample]) -> StanceModel:
    users = defaultdict(set)
    for example in examples:
        for name in example.features:
            users[name].add(example.document)
    common = {name for name, documents in users.items() if len(documents) >= _FEWEST_DOCUMENTS}
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {name: one.features[name] for name in common & one.features.keys()} for one in examples
    )
    fitted = LogisticRegression().fit(rows, [one.stance is Stance.EXCLUDED for one in examples])
    weights = zip(vectorizer.feature_names_, fitted.coef_[0].round(3).tolist(), strict=True)
    return StanceModel(round(float(fitted.intercept_[0]), 3), dict(weights))


def cross_validated(examples: Sequence[StanceExample]) -> float:
    """The per cent of examples that are right under a model fitted to other documents."""
    folds = [crc32(one.document.encode()) % _FOLDS for one in examples]
    models = {fold: fit([one for one, own in zip(examples, folds, strict=True) if own != fold]) for fold in set(folds)}
    right = sum(
        (models[fold].logit(one.features) > 0) == (one.stance is Stance.EXCLUDED)
        for one, fold in zip(examples, folds, strict=True)
    )
    return round(100 * right / len(examples), 1)
