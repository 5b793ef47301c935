import pytest

from doc2dial.library.paraphrases import similarity
from doc2dial.retrieval.models.embedding import Embedder


@pytest.mark.parametrize(
    ("checked", "clause", "paraphrase", "others"),
    [
        ("Can I bring my dog?", "Dogs are allowed.", "Are dogs allowed?", ["Can I bring my cat?", "Is it allowed?"]),
        (
            "What is the limit for outpatient care?",
            "Outpatient treatment is paid up to a maximum of $900.",
            "What's the maximum for outpatient treatment?",
            ["What is the limit for inpatient care?", "What is the limit?"],
        ),
        ("When can I cancel?", "Cancel within 14 days.", "How soon may I cancel?", ["Who can cancel?"]),
        (
            "What if I pay 2 days late?",
            "Late payment is free.",
            "If I am 2 days late paying?",
            ["If I pay 9 days late?"],
        ),
        ("可以变更受益人吗？", "投保人可以变更受益人。", "受益人能变更吗？", ["可以变更被保险人吗？"]),
        (
            "Can I bring my dog to the office?",
            "Animals. Only assistance animals are admitted to the premises.",
            "May I take my dog to the office?",
            ["Can I bring my child to the office?", "Can I bring my dog to the office party?"],
        ),
    ],
)
def test_a_paraphrase_matches_and_a_near_miss_does_not(checked, clause, paraphrase, others):
    embedder = Embedder()
    assert similarity(embedder, paraphrase, checked, clause) > 0
    assert [other for other in others if similarity(embedder, other, checked, clause)] == []
