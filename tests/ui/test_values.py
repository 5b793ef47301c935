import pytest

from doc2dial.core.document import Fact, Span
from doc2dial.library.fact_table import Statement
from doc2dial.ui.values import distinct, readable, written


@pytest.mark.parametrize(
    ("value", "english", "chinese"),
    [
        ("250000 USD", "$250,000", "US$250,000"),
        ("19.5 GBP", "£19.50", "£19.50"),
        ("500000 CNY", "CN¥500,000", "50万元"),
        ("12345 CNY", "CN¥12,345", "12,345元"),
        ("1000-2000 EUR", "€1,000–€2,000", "€1,000–€2,000"),
        ("2024-05-20", "May 20, 2024", "2024年5月20日"),
        ("30 working days", "30 working days", "30个工作日"),
        ("28 days-65 years", "28 days-65 years", "28天-65年"),
        ("2024-13-45", "2024-13-45", "2024-13-45"),
        ("New York", "New York", "New York"),
    ],
)
def test_values_read_as_people_write_them(value, english, chinese):
    assert (written(value, "en"), written(value, "zh")) == (english, chinese)


def test_a_repeated_value_shows_once_unless_its_condition_differs():
    fact = Fact("", "excess", 0, Span(0, 1), Span(0, 1), "500 USD")
    stated = [Statement(fact, text, "", 1) for text in ("500 USD", "500 USD", "500 USD (for flood)")]
    assert [readable(each, "en") for each in distinct(stated)] == ["$500", "$500 (for flood)"]
