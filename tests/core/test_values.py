from datetime import date

import cn2an
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doc2dial.core.schema import ValueType
from doc2dial.core.values import Conventions, find_values, quantity, value_key
from doc2dial.extraction.facts.names import citations, names, places
from doc2dial.extraction.facts.titles import titles


@pytest.mark.parametrize(
    ("words", "normal"),
    [
        ("六十日", "60 days"),
        ("兩年", "2 years"),
        ("３個月", "3 months"),
        ("5 个工作日", "5 working days"),
        ("半年", "6 months"),
        ("half a month", "0.5 months"),
        ("1/2 day", "0.5 days"),
        ("45^2 days", "45 days"),
        ("$.001", "0.001 USD"),
        ("Rs.75", "75 INR"),
        ("$2 1/2 million", "2500000 USD"),
        ("£1½ million", "1500000 GBP"),
        ("thirty (30) days", "30 days"),
        ("30 (thirty) calendar days", "30 days"),
        ("one hundred and eighty days", "180 days"),
        ("twenty-four hours", "24 hours"),
        ("one-year", "1 year"),
        ("second anniversary", "2 years"),
        ("3rd day of May, 2014", "2014-05-03"),
        ("twenty-first day of June 2001", "2001-06-21"),
        ("Sept. 9, 1999", "1999-09-09"),
        ("25/12/2020", "2020-12-25"),
        ("3/4/07", None),
        ("€1.000", "1000 EUR"),
        ("25 000 €", "25000 EUR"),
        ("12,50 EUR", "12.5 EUR"),
        ("CHF 1'250.50", "1250.5 CHF"),
        ("SEK 12 345", "12345 SEK"),
        ("€1,5 million", "1500000 EUR"),
        ("$1.000", None),
        ("$1.125", "1.125 USD"),
        ("CAD $40,000", "40000 CAD"),
        ("$40,000 AUD", "40000 AUD"),
        ("NZ$70", "70 NZD"),
        ("500 Canadian dollars", "500 CAD"),
        ("500瑞士法郎", "500 CHF"),
        ("ten dollars ($10)", "10 USD"),
        ("7.5 crore", "75000000 INR"),
        ("$1-2 million", "1000000-2000000 USD"),
        ("$500 to $2 million", "500-2000000 USD"),
        ("₹ 50,000 to ₹ 10L", "50000-1000000 INR"),
        ("10至20万元", "100000-200000 CNY"),
        ("66 2/3%", "66.67%"),
        ("33⅓ per cent", "33.33%"),
        ("1,5 %", "1.5%"),
        ("10-20%", "10-20%"),
        ("10% to 20%", "10-20%"),
        ("七成五", "75%"),
        ("3‰", "0.3%"),
        ("ten (10) business days", "10 working days"),
        ("30-60 days", "30-60 days"),
        ("3至6个月", "3-6 months"),
        ("90 days to 1 year", "90 days-1 year"),
        ("2 years and 6 months", "30 months"),
        ("一年零三个月", "15 months"),
        ("one year and one day", "1 year 1 day"),
        ("1 1/2 years", "1.5 years"),
        ("2021 年 4 月 15 日", "2021-04-15"),
        ("二〇二一年六月十日", "2021-06-10"),
        ("民國110年5月1日", "2021-05-01"),
        ("壹拾万元", "100000 CNY"),
        ("人民币1.5万元", "15000 CNY"),
        ("新臺幣貳萬元", "20000 TWD"),
        ("$1,250,000.50", "1250000.5 USD"),
        ("HK$2 million", "2000000 HKD"),
        ("Rs. 5,00,000", "500000 INR"),
        ("five lakh rupees", "500000 INR"),
        ("$2M", "2000000 USD"),
        ("£50k", "50000 GBP"),
        ("USD 1.2 bn", "1200000000 USD"),
        ("€1.500,50", "1500.5 EUR"),
        ("10 000 euros", "10000 EUR"),
        ("1万5千元", "15000 CNY"),
        ("100元港幣", "100 HKD"),
        ("一年半", "1.5 years"),
        ("two and a half years", "2.5 years"),
        ("百分之八十", "80%"),
        ("千分之五", "0.5%"),
        ("ninety per cent", "90%"),
        ("12.5 %", "12.5%"),
        ("18至60周岁", "18-60 years"),
        ("28天至五十五周歲", "28 days-55 years"),
        ("65 years of age", "65 years"),
    ],
)
def test_a_value_is_found_with_its_words(words, normal):
    text = f"(so: {words}; then)"
    assert [(value.span.of(text), value.normal) for value in find_values(text)] == [(words, normal)]


@pytest.mark.parametrize(
    "text", ["2021年5月", "每月15日", "含第180日", "a child 5 years old", "18周岁", "May 30, 2014"]
)
def test_dates_and_ages_are_no_durations(text):
    assert find_values(text, ValueType.DURATION) == []


@pytest.mark.parametrize("text", ["February 30, 2020", "13/13/2020", "the ___ day of May, 2014"])
def test_an_impossible_or_blank_date_is_none(text):
    assert find_values(text, ValueType.DATE) == []


def test_a_bare_number_borrows_the_unit_of_its_alternative():
    assert [value.normal for value in find_values("24/36 months")] == ["24 months", "36 months"]


def test_quantities_compare_across_units():
    assert value_key("12 months") == value_key("1 year") != value_key("12 days")
    assert quantity("48 hours").amount < quantity("1 week").amount
    assert quantity("2020-01-31").amount + 1 == quantity("2020-02-01").amount
    assert quantity("28 days-2 years")[1:] == (28, 730)
    assert quantity("5 USD").unit != quantity("5 CNY").unit
    assert quantity("New York") is None


@given(st.integers(1, 10**9))
def test_chinese_capitals_give_their_number(amount):
    (value,) = find_values(f"保额为{cn2an.an2cn(amount, 'up')}元。")
    assert value.normal == f"{amount} CNY"


@given(
    st.dates(date(1950, 1, 1), date(2049, 12, 31)),
    st.sampled_from(["%B %d, %Y", "%d %b %Y", "%Y年%m月%d日", "%m/%d/%y"]),
)
def test_a_written_date_reads_back(day, form):
    found = find_values(f"on {day.strftime(form)} at noon", None, Conventions("Due on 12/31/2020."))
    assert [value.normal for value in found] == [day.isoformat()]


@given(
    st.lists(st.sampled_from([*"0159.,-/%$( )十百万零点年月日元岁至", "one", "days", "age", "May", "百分之"])).map(
        "".join
    )
)
def test_values_never_overlap_and_can_be_compared(text):
    values = find_values(text)
    edges = [edge for value in values for edge in value.span]
    assert edges == sorted(edges)
    assert all(quantity(value.normal) for value in values)


@pytest.mark.parametrize(
    ("finder", "text", "wanted"),
    [
        (names, "This Agreement is between Oakline Tools, Inc. and Mary J. Stone.", "Oakline Tools, Inc."),
        (names, "signed by Harlow Gas and Electric Company today", "Harlow Gas and Electric Company"),
        (names, "“我们”指青禾人寿保险股份有限公司及其分支机构。", "青禾人寿保险股份有限公司"),
        (names, "本办法由财政部会同国家税务总局负责解释。", "国家税务总局"),
        (places, "governed by English law", "England"),
        (places, "under the laws of the Republic of Palau", "Palau"),
        (citations, "made under the Harbour Safety Act 2011 and", "Harbour Safety Act 2011"),
        (titles, "SUPPLY AGREEMENT This Agreement is made today.", "SUPPLY AGREEMENT"),
        (titles, "青禾人寿保险股份有限公司 安心 e 生保险条款", "安心e生保险"),
    ],
)
def test_names_are_found(finder, text, wanted):
    assert wanted in [name for _, name in finder(text)]


@pytest.mark.parametrize(
    ("elsewhere", "words", "normal"),
    [
        ("Due on 25/04/2024.", "03/04/2024", "2024-04-03"),
        ("Due on 04/25/2024.", "03/04/2024", "2024-03-04"),
        ("Signed on 9 May 2020.", "03/04/2024", "2024-04-03"),
        ("Due on 25/04/2024 or 04/25/2024.", "03/04/2024", None),
        ("The fee is €12,50.", "$2.500", "2500 USD"),
        ("The fee is €12.50.", "€2.125", "2.125 EUR"),
        ("All amounts are in Canadian dollars. $1 $2 $3 $4", "$500", "500 CAD"),
        ("Pay US$5 or S$7.", "$500", None),
        ("Cover in Australia, for Australians, under Australian law.", "$500", "500 AUD"),
        ("金额以新台币计。", "500元", "500 TWD"),
    ],
)
def test_the_documents_conventions_decide(elsewhere, words, normal):
    assert [value.normal for value in find_values(words, None, Conventions(elsewhere))] == [normal]


@pytest.mark.parametrize(
    ("text", "normals"),
    [
        ("increased from $100 to $200", ["100 USD", "200 USD"]),
        ("Plan 2 - $500", ["500 USD"]),
        ("$5 to 10 people", ["5 USD"]),
        ("$500 250", ["500 USD"]),
        ("in 2024 $500", ["500 USD"]),
        ("$100,$200", ["100 USD", "200 USD"]),
        ("ALL 3 of the 2 lakh members", []),
        ("24 months and 30 days", ["24 months", "30 days"]),
        ("三成员", []),
    ],
)
def test_numbers_side_by_side_are_not_one_value(text, normals):
    assert [value.normal for value in find_values(text)] == normals


def test_new_normal_forms_compare():
    assert quantity("1000-2000 USD") == ("USD", 1000, 2000)
    assert quantity("1 year 1 day").amount == 366
    assert quantity("5 working days").unit != quantity("5 days").unit


@pytest.mark.parametrize("words", ["one-quarter of one percent", "1/8 of 1%", "two thirds of a month", "10^3 USD"])
def test_a_part_or_a_power_of_a_number_is_not_given_that_numbers_value(words):
    assert not any(value.normal for value in find_values(words))
