"""Train a facts model on documents, with labels or without, and write its folder."""

import shutil
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

import msgspec
import safetensors.numpy
import safetensors.torch
from tokenizers import Tokenizer

from doc2dial.core.errors import InputError
from doc2dial.core.models import digest
from doc2dial.core.schema import Schema, ValueType
from doc2dial.core.text import fold
from doc2dial.evaluation.facts import Labels, documents_in, extracted, f1, labels_of
from doc2dial.extraction.facts.model import CONFIG, FOREST, NETWORK, NGRAMS, TOKENIZER, Config, key_of
from doc2dial.extraction.facts.network import RelationTagger
from doc2dial.extraction.facts.schema_files import load_schemas, named_schema
from doc2dial.extraction.facts.tagger import Tagger, open_network
from doc2dial.extraction.facts.tokens import Array
from doc2dial.extraction.models.forest import export_forest
from doc2dial.extraction.models.tagging import relation_scheme
from doc2dial.extraction.recipe import Recipe
from doc2dial.training.boosting import BoostedTrees
from doc2dial.training.facts.ablations import ablate_cued, ablate_learned
from doc2dial.training.facts.examples import FactsExample, example_of, is_right
from doc2dial.training.facts.generated import generate, templates
from doc2dial.training.facts.samples import Sample, Sampler
from doc2dial.training.facts.scorers import Weighed, thresholds_for, train_forest, train_ngram_model, untagged
from doc2dial.training.facts.tagger import TaggerPlan, export_tagger, tokenizer_for, train_tagger

LEAST_LABELS = 20  # facts of a relation, below which its cues are more to be trusted
_LEAST_GAIN = 0.5  # points of F1 that the tagger must add to the trees
_LANGUAGES = ("en", "zh")


def train(
    folders: Sequence[Path], out: Path, recipe: Recipe, plan: TaggerPlan, ignored: Container[str] = ()
) -> dict[str, Any]:
    """Write a model to `out`, and return cross-validated figures. A stopped run goes on from its checkpoints.

    The labels of the `ignored` relations are not learned.
    """
    named = named_schema(recipe.schema, recipe.schema_folders) if recipe.schema else None
    schemas = {named.name: named} if named else load_schemas(recipe.schema_folders)
    plain = Recipe("none", structure_model=recipe.structure_model, limits=recipe.limits)
    examples = []
    for folder in folders:
        name = folder.parent.name if folder.name == "train" else folder.name
        for path in documents_in([folder]):
            if labels := labels_of(path):
                labels = Labels(tuple(one for one in labels.relations if one not in ignored), labels.facts)
            examples.append(example_of(extracted(path, plain), labels, schemas, name))
    return train_on([example for example in examples if example], out, plan)


def train_on(examples: Sequence[FactsExample], out: Path, plan: TaggerPlan) -> dict[str, Any]:
    learned = _keep_well_labelled(examples)
    labelled = [example for example in examples if example.labels is not None and example.searches]
    schemas = list({example.schema.name: example.schema for example in examples}.values())
    from_cues = _from_cues(schemas, learned)
    if not learned and not from_cues:
        raise InputError(
            f"There is nothing to learn: no relation has {LEAST_LABELS} labelled facts, or a typed value and cues. "
            "Label more documents, or give the schema with --schema."
        )
    relations = sorted({key.split("/")[1] for key in (*learned, *from_cues)} | _relations_read(examples))
    work = out / "checkpoints"
    work.mkdir(parents=True, exist_ok=True)
    texts = [example.clauses.flat for example in examples]
    made = [one.text for s in schemas for language in _LANGUAGES for one in generate(s, language, Random(plan.seed))]
    cues = [cue for schema in schemas for relation in schema.relations for cue in relation.cues]
    sampler = Sampler(tokenizer_for(plan, texts, fold(" ".join([*made, *cues]))), relation_scheme(relations))
    shared = [sample for e in examples if e.labels is None for sample in sampler.of_example(e)]
    shared += [
        sample for s in schemas for language in _LANGUAGES for sample in sampler.generated(s, language, plan.seed)
    ]
    network = _train_taggers(labelled, shared, sampler, plan, work)
    thresholds, without, report = _train_scorers(labelled, learned, plan, work)
    config = Config(relations, thresholds, from_cues, {}, plan.layout_step, "", without)
    _save(network, sampler.tokenizer, config, work, out)
    return {"documents": len(examples), "labelled": len(labelled), "from_cues": len(from_cues)} | report


def _keep_well_labelled(examples: Sequence[FactsExample]) -> list[str]:
    """Return the keys of the relations that have enough labels.

    Examples keep the searches that teach the tagger: labels for any relation that it learns, cues for the rest.
    """
    counts: Counter[str] = Counter()
    for example in examples:
        for key, search in example.searches.items():
            if counts[key] < LEAST_LABELS:
                labels = example.labelled(search)
                counts[key] += sum(any(is_right(c, [label]) for c in search.candidates) for label in labels)
    learned = sorted(key for key, count in counts.items() if count >= LEAST_LABELS)
    for example in examples:
        language, is_labelled = example.clauses.language, example.labels is not None
        example.searches = {
            key: search
            for key, search in example.searches.items()
            if (key in learned) == is_labelled or (is_labelled and templates(search.relation, language))
        }
    return learned


def _from_cues(schemas: Sequence[Schema], learned: Sequence[str]) -> list[str]:
    keys = {
        key_of(s, r, language)
        for s in schemas
        for r in s.relations
        for language in _LANGUAGES
        if templates(r, language)
    }
    return sorted(keys - set(learned))


def _relations_read(examples: Sequence[FactsExample]) -> set[str]:
    return {search.relation.name for example in examples for search in example.searches.values()}


def _train_taggers(
    labelled: Sequence[FactsExample], shared: list[Sample], sampler: Sampler, plan: TaggerPlan, work: Path
) -> RelationTagger:
    """One tagger for each fold, to tag the documents that it never saw, and then one from everything."""
    own = [list(sampler.of_example(example)) for example in labelled]

    def trained(name: str, left_out: int | None) -> RelationTagger:
        samples = shared + [sample for n, some in enumerate(own) if n % plan.folds != left_out for sample in some]
        data = crc32(b"".join(sample.tokens.ids.tobytes() + repr(sample.tags).encode() for sample in samples))
        network = train_tagger(
            samples, sampler.tokenizer, len(sampler.scheme.tags), plan, work / f"{data:08x}" / f"{name}.pt"
        )
        export_tagger(network, samples, work / f"{name}.onnx")
        return network

    for number in range(min(plan.folds, len(labelled)) if len(labelled) > 1 else 0):
        trained(f"fold-{number + 1}", number)
        tagger = Tagger(open_network(work / f"fold-{number + 1}.onnx"), sampler.tokenizer, sampler.scheme)
        for example in labelled[number :: plan.folds]:
            tagger.tag(example.clauses, list(example.searches.values()))
    return trained(Path(NETWORK).stem, None)


def _train_scorers(
    labelled: Sequence[FactsExample], learned: Sequence[str], plan: TaggerPlan, work: Path
) -> tuple[dict[str, float], list[str], dict[str, Any]]:
    """Return the thresholds, the keys for which the tagger is not worth running, and a report.

    Free text is always tagged, since the tagger proposes some of its candidates.
    """
    taught = [own for example in labelled if (own := example.only(learned)).searches]
    trained = {key: train_ngram_model(taught, key) for key in learned}
    arrays = {f"{key}/{name}": array for key in learned for name, array in trained[key][0]._asdict().items()}
    (work / NGRAMS).write_bytes(safetensors.numpy.save(arrays))
    if not learned:
        return {}, [], {}
    logits = {key: trained[key][1] for key in learned}
    whole = _fit_trees(taught, logits, [], plan)
    lean = _fit_trees(taught, logits, [key for key in learned if key.split("/")[2] != ValueType.TEXT], plan)
    chosen = whole if whole.f1 - lean.f1 >= _LEAST_GAIN else lean
    export_forest(chosen.forest.dump(), work / FOREST)
    report: dict[str, Any] = {
        "held_out_f1": chosen.f1,
        "tagger_gain": round(whole.f1 - lean.f1, 1),
        "by_relation": {key: f1(count) for key, count in chosen.counts.items()},
    }
    if plan.ablations:
        cued = [example.only(example.searches.keys() - learned) for example in labelled]
        report["ablations"] = ablate_learned(taught, logits, whole.weighed, plan.folds, plan.seed)
        report["ablations_from_cues"] = ablate_cued(cued)
    return chosen.thresholds, chosen.untagged, report


class _Fit(NamedTuple):
    """Trees that do without the tagger for the `untagged` keys, and their results on held-out documents."""

    forest: BoostedTrees
    untagged: list[str]
    weighed: Weighed
    thresholds: dict[str, float]
    counts: dict[str, Counter[str]]

    @property
    def f1(self) -> float:
        return f1(sum(self.counts.values(), Counter()))


def _fit_trees(
    examples: Sequence[FactsExample], logits: Mapping[str, Mapping[int, Array]], without: list[str], plan: TaggerPlan
) -> _Fit:
    with untagged(examples, without):
        forest, weighed = train_forest(examples, logits, plan.folds, plan.seed)
    return _Fit(forest, without, weighed, *thresholds_for(examples, weighed))


def _save(network: RelationTagger, tokenizer: Tokenizer, config: Config, work: Path, out: Path) -> None:
    """Write the model's files. The configuration is written last, so a folder that has it is complete."""
    (out / CONFIG).unlink(missing_ok=True)
    halved = {name: tensor.half().contiguous() for name, tensor in network.state_dict().items()}
    (out / "tagger.safetensors").write_bytes(safetensors.torch.save(halved))
    tokenizer.save(str(out / TOKENIZER), pretty=False)
    names = (NETWORK, NGRAMS, FOREST) if config.thresholds else (NETWORK, NGRAMS)
    config.digest = digest([(work / name).replace(out / name) for name in names])
    config.backbone = network.encoder.backbone.config.to_diff_dict()
    (out / CONFIG).write_bytes(msgspec.json.format(msgspec.json.encode(config)) + b"\n")
    shutil.rmtree(work)
