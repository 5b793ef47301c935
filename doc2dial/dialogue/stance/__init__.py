"""Whether a clause covers or excludes what was asked about."""

from doc2dial.core.answer import Stance
from doc2dial.core.document import Section, Span
from doc2dial.dialogue.language import heard
from doc2dial.dialogue.stance.features import clause_in, features_of
from doc2dial.dialogue.stance.model import load_stance_model


def asks_stance(question: str) -> bool:
    """Whether the question is whether something is covered or allowed, and not how much, when or what one must do."""
    return bool(heard("asks_cover", question) or heard("asks_whether", question)) and not heard("asks_detail", question)


def stance_of(section: Section, passage: Span, question: str, highlight: Span | None = None) -> Stance:
    """Covered or excluded, by the passage's clause that is most like the question, and by what that stands under."""
    features = features_of(section, clause_in(section, passage, question, highlight))
    return Stance.EXCLUDED if load_stance_model().logit(features) > 0 else Stance.COVERED
