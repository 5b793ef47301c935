from tests.support.corpus import marked, where


def test_the_whole_section_and_its_neighbours(talk):
    assert marked(talk("How long is the grace period of Larkspur?")) == "30 days"
    whole = talk("tell me more")
    assert (where(whole)[1], marked(whole)) == ("4.2 Grace period", whole.results[0].text)
    assert where(talk("next"))[1] == "4.3 Reinstatement"
    assert where(talk("下一条"))[1] == "5.1 Telling us about a claim"
    assert where(talk("previous"))[1] == "4.3 Reinstatement"


def test_a_section_that_is_turned_down_gives_way_to_the_next_best(talk):
    first = where(talk("Can I cancel my Larkspur policy?"))[1]
    assert {first, where(talk("that's not what I asked"))[1]} == {"6.1 Free look period", "6.2 Cancellation"}
