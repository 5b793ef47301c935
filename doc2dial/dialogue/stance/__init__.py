"""Whether a clause covers or excludes what was asked about."""

from doc2dial.core.answer import Stance
from doc2dial.core.document import Section, Span
from doc2dial.core.text import fold_aligned
from doc2dial.dialogue.language import content_words, cue, heard, without
from doc2dial.dialogue.stance.features import clause_in, features_of
from doc2dial.dialogue.stance.model import load_stance_model


def asks_stance(question: str) -> bool:
    """Whether the question may be whether something is covered or allowed: any of yes or no, except about a duty."""
    parts = cue("question_parts").split(fold_aligned(question))
    if not heard("asks_detail", question):
        return bool(heard("asks_cover", question) or heard("asks_whether", question))
    # One part may ask how much, or tell what the asker has to do, and another ask for yes or no.
    return any(heard("opens_yes_or_no", part) and not heard("asks_detail", part) for part in parts)


def is_open(question: str) -> bool:
    """Whether the question only names a subject, as "bungee jumping" or "what happens if I lose my keys?" does."""
    return not heard("asks_detail", without("asks_openly", question)) and not heard("asks_presence", question)


def asks_cover(question: str) -> bool:
    """Whether the question says outright that it is about what is covered or allowed."""
    return asks_stance(question) and bool(heard("asks_cover", question))


def asks_permission(question: str) -> bool:
    """Whether the question is about what one may do, and not about what is paid for."""
    return bool(heard("asks_permission", question)) and not heard("paid_for", question)


def says_yes(section: Section, passage: Span, question: str, highlight: Span | None, of_cover: bool) -> bool:
    """The passage's answer to a question of yes or no. With `of_cover`, a bare topic asks whether it is covered.

    Whether something is covered or allowed goes by the stance, and whether it is forbidden by the opposite. To any
    other question a clause that answers says yes, unless it denies one of the question's words.
    """
    is_bare = not heard("asks_whether", question) and not asks_cover(question)
    asks_presence = heard("asks_presence", question) or (is_bare and not of_cover)
    if (asks_cover(question) or is_bare) and not asks_presence:
        is_covered = stance_of(section, passage, question, highlight) is Stance.COVERED
        return is_covered != bool(heard("excludes", question))
    clause = fold_aligned(clause_in(section, passage, question, highlight).of(section.text))
    denials = cue("denies_presence" if asks_presence else "denies").finditer(clause)
    return not any(content_words(one["denied"]) & content_words(question) for one in denials)


def stance_of(section: Section, passage: Span, question: str, highlight: Span | None = None) -> Stance:
    """Covered or excluded, by the passage's clause that is most like the question, and by what that stands under."""
    features = features_of(section, clause_in(section, passage, question, highlight), question)
    return Stance.EXCLUDED if load_stance_model().logit(features) > 0 else Stance.COVERED
