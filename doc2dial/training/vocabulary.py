"""The static embedding's vocabulary: whole English and Chinese words, cut by longest match."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from string import ascii_lowercase, digits

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from doc2dial.core.text import fold

WORD_START = "▁"
BLANK_PIECES = ("[UNK]", WORD_START)
_HAN = "\u4e00-\u9fff"
_CHINESE_WORDS = 42_000
_LEAST_USES, _LONGEST_WORD, _LONGEST_RUN = 3, 19, 24
_WORTH_OF_A_USE = 25  # in the texts, against one in a word list's own corpus


def build_tokenizer(texts: Sequence[str], word_lists: Iterable[str]) -> Tokenizer:
    """A word list has a word on each line, perhaps followed by its frequency; `##ing` is the end of a word."""
    listed: Counter[str] = Counter()
    for word, *rest in (line.split() for words in word_lists for line in words.split("\n") if line.strip()):
        listed[fold(word) if re.match(f"[{_HAN}]", word) else word] += int(rest[0]) if rest and rest[0].isdigit() else 1
    text = fold("\n".join(texts))
    used = {word for word, uses in Counter(re.findall(f"[a-z]+|[{_HAN}]", text)).items() if uses >= _LEAST_USES}
    english = {word for word in {*listed, *used} if re.fullmatch(f"[a-z]{{1,{_LONGEST_WORD}}}|[0-9]+", word)}
    endings = {word[2:] for word in listed if re.fullmatch("##([a-z]+|[0-9]+)", word)} | {*ascii_lowercase, *digits}
    chinese = _commonest_chinese(listed, text)
    characters = {character for word in chinese for character in word} | {word for word in used if not word.isascii()}
    pieces = [
        *BLANK_PIECES,
        *sorted(WORD_START + word for word in english),
        *sorted(endings),
        *sorted(chinese | characters),
    ]
    rows = {piece: row for row, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(rows, unk_token=BLANK_PIECES[0], continuing_subword_prefix=""))
    tokenizer.normalizer = normalizers.BertNormalizer(clean_text=False, handle_chinese_chars=False, strip_accents=True)
    # One unknown character would make WordPiece drop its whole run, and its time is quadratic in a run's length.
    runs = "|".join(f"[{kind}]{{1,{_LONGEST_RUN}}}" for kind in ("a-z", "0-9", "".join(sorted(characters))) if kind)
    split = pre_tokenizers.Split(Regex(runs), "removed", invert=True)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, pre_tokenizers.Metaspace(WORD_START)])
    return tokenizer


def _commonest_chinese(listed: Mapping[str, int], text: str) -> set[str]:
    worth = Counter({word: uses for word, uses in listed.items() if re.fullmatch(f"[{_HAN}]{{2,6}}", word)})
    for run in re.findall(f"[{_HAN}]+", text):
        for word in (run[at : at + size] for size in (2, 3, 4) for at in range(len(run) - size + 1)):
            if word in worth:
                worth[word] += _WORTH_OF_A_USE
    return {word for word, _ in worth.most_common(_CHINESE_WORDS)}
