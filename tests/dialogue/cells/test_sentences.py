from doc2dial.core.document import Span
from doc2dial.dialogue.cells.sentences import best_sentences
from doc2dial.dialogue.context import Context
from doc2dial.retrieval.evidence import Evidence
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.search import Match
from tests.support.corpus import corpus_of, document_of


def first_sentence(tmp_path, question, embedder):
    text = "We do not pay for cosmetic surgery. We do not pay for pregnancy or childbirth. We do not pay for war."
    corpus = corpus_of([document_of(f"# Policy\n\n## Exclusions\n\n{text}")], tmp_path)
    corpus.embedder = embedder
    context, section = Context(corpus, frozenset([1])), corpus.document(1).sections[-1]
    evidence = Evidence([Match(1, section.index, Span(0, len(section.text)), 1.0)])
    return context.text(best_sentences(context, evidence, question)[0])


def test_the_sentence_that_answers_in_other_words_comes_first(tmp_path):
    assert "cosmetic" in first_sentence(tmp_path, "can I claim for a facelift?", Embedder())


def test_without_an_encoder_shared_words_decide(tmp_path):
    assert "war" in first_sentence(tmp_path, "what about war?", None)


def test_a_sentence_is_not_cut_where_its_passage_ends(tmp_path):
    text = "We pay for kites, unless they are flown in a storm."
    corpus = corpus_of([document_of(f"# Policy\n\n## Toys\n\n{text} We pay for sails.")], tmp_path)
    context, section = Context(corpus, frozenset([1])), corpus.document(1).sections[-1]
    evidence = Evidence([Match(1, section.index, Span(0, text.index(" unless")), 1.0)])
    assert list(map(context.text, best_sentences(context, evidence, "kites"))) == [text]
