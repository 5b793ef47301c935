"""The CPU time and accuracy of finding which document a turn names, in a large library of invented policies.

python -m benchmarks.naming [--documents 2000]
"""

import argparse
import json
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zlib import crc32

from doc2dial.core.document import Document, Identity, Section
from doc2dial.dialogue.names.naming import read_names
from doc2dial.extraction.facts import load_schemas
from doc2dial.training.naming.examples import WordCorpus

SYLLABLES = ("bar", "cor", "dal", "fen", "gil", "hol", "kin", "lor", "mar", "nor", "pel", "ros", "tam", "vex", "wyn")
CHARACTERS = "松柏杉枫桐榕樟楠梧槐鹭鸥鹤雁燕鹰麒麟骏鲲瑞祥禧祺晟昊煦晖澜沧"
PRODUCTS = ("Family Health", "Term Life", "Home Contents", "Annual Travel", "Private Car", "Small Business")
HAN_PRODUCTS = ("重大疾病", "意外伤害", "住院医疗", "终身养老年金", "家庭财产", "境外旅行")
TOPICS = ("grace period", "waiting period", "excess", "claim deadline", "cooling-off period", "renewal premium")
HAN_TOPICS = ("宽限期", "等待期", "免赔额", "理赔期限", "犹豫期", "续保保费")
TIERS = ("Essential", "Classic", "Premier", "Select", "Complete")
HAN_TIERS = ("安心", "长青", "尊享", "无忧", "如意")
POLICIES_AN_INSURER = (1, 2, 4, 8, 30)
TURNS = 200


def policies(chance: Random) -> Iterator[Document]:
    """Insurers take turns between English and Chinese, and each has from one to thirty policies."""
    latin = ["".join(parts).title() for parts in product(SYLLABLES, repeat=3)]
    han = ["".join(parts) for parts in product(CHARACTERS, repeat=2)]
    for brand, han_brand in zip(chance.sample(latin, len(han)), chance.sample(han, len(han)), strict=True):
        for kind, tier in chance.sample(list(product(PRODUCTS, TIERS)), chance.choice(POLICIES_AN_INSURER)):
            yield _policy(Identity(f"{brand} {tier} {kind} Policy", f"{brand} Assurance Limited", "policy"), TOPICS)
        for kind, tier in chance.sample(list(product(HAN_PRODUCTS, HAN_TIERS)), chance.choice(POLICIES_AN_INSURER)):
            identity = Identity(f"{han_brand}人寿{tier}{kind}保险条款", f"{han_brand}人寿保险股份有限公司", "条款")
            yield _policy(identity, HAN_TOPICS)


def _policy(identity: Identity, topics: Sequence[str]) -> Document:
    sections = tuple(Section(at, (topic,), f"{identity.name}: {topic} 30.") for at, topic in enumerate(topics))
    return Document(f"{crc32(identity.name.encode())}.pdf", identity.name, sections, (), (), "insurance", identity)


def turns_about(document: Document, chance: Random) -> tuple[str, str]:
    """A question that names the document by its brand and product, and a follow-up that names nothing."""
    name = document.identity.name
    if name.isascii():
        first, second = chance.sample(TOPICS, 2)
        return f"what is the {first} on my {name.removesuffix(' Policy')} cover?", f"and how long is the {second}?"
    first, second = chance.sample(HAN_TOPICS, 2)
    return f"我买的{name.replace('人寿', '').removesuffix('保险条款')}险，{first}是多久", f"那{second}是多少"


def measure(count: int) -> dict[str, float]:
    """A switch is the naming question again, asked from a neighbouring document, which is often the same insurer's."""
    chance = Random(0)
    times: dict[str, list[float]] = defaultdict(list)
    right: Counter[str] = Counter()
    with TemporaryDirectory() as folder:
        corpus = WordCorpus(list(islice(policies(chance), count)), Path(folder), load_schemas(()))
        for key in chance.choices(sorted(corpus.listings), k=TURNS):
            naming, follow_up = turns_about(corpus.document(key), chance)
            turns = {"naming": (naming, ()), "follow_up": (follow_up, (key,)), "switch": (naming, (key % count + 1,))}
            for kind, (turn, current) in turns.items():
                start = time.process_time()
                named = read_names(corpus, turn, current, TOPICS + HAN_TOPICS).named
                times[kind].append(1000 * (time.process_time() - start))
                right[kind] += (named or current) == (key,)
    figures = {"documents": count, "first_turn_ms": times["naming"].pop(0)}
    for kind, each in times.items():
        figures[f"{kind}_right_percent"] = 100 * right[kind] / TURNS
        figures[f"{kind}_median_ms"] = statistics.median(each)
        figures[f"{kind}_p95_ms"] = statistics.quantiles(each, n=20)[-1]
    return {name: round(value, 1) for name, value in figures.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--documents", type=int, default=2000)
    print(json.dumps(measure(parser.parse_args().documents), indent=2))
