"""From documents, with labels or without, to a model's folder."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any
from zlib import crc32

import msgspec
import safetensors.numpy
import safetensors.torch
from tokenizers import Tokenizer

from doc2dial.core.errors import InputError
from doc2dial.core.models import digest
from doc2dial.core.schema import Schema
from doc2dial.core.text import fold
from doc2dial.evaluation.facts import documents_in, extracted, f1, labels_of
from doc2dial.extraction.facts.model import CONFIG, FOREST, NETWORK, NGRAMS, TOKENIZER, Config, key_of
from doc2dial.extraction.facts.network import RelationTagger
from doc2dial.extraction.facts.schema_files import load_schemas, named_schema
from doc2dial.extraction.facts.tagger import Tagger, open_network
from doc2dial.extraction.models.forest import export_forest
from doc2dial.extraction.models.tagging import relation_scheme
from doc2dial.extraction.recipe import Recipe
from doc2dial.training.facts.examples import Example, example_of, is_right
from doc2dial.training.facts.generated import generate, templates
from doc2dial.training.facts.samples import Sample, Sampler
from doc2dial.training.facts.scorers import best_threshold, outcomes, train_forest, train_ngram_model
from doc2dial.training.facts.tagger import TaggerPlan, export_tagger, tokenizer_for, train_tagger

LEAST_LABELS = 20  # facts of a relation, below which its cues are more to be trusted
_LANGUAGES = ("en", "zh")


def train(folders: Sequence[Path], out: Path, recipe: Recipe, plan: TaggerPlan) -> dict[str, Any]:
    """Write a model to `out`, and return cross-validated figures. A stopped run goes on from its checkpoints."""
    named = named_schema(recipe.schema, recipe.schema_folders) if recipe.schema else None
    schemas = {named.name: named} if named else load_schemas(recipe.schema_folders)
    plain = Recipe("none", structure_model=recipe.structure_model, limits=recipe.limits)
    examples = (example_of(extracted(path, plain), labels_of(path), schemas) for path in documents_in(folders))
    return train_on([example for example in examples if example], out, plan)


def train_on(examples: Sequence[Example], out: Path, plan: TaggerPlan) -> dict[str, Any]:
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
    thresholds, report = _train_scorers(labelled, learned, plan, work)
    _save(network, sampler.tokenizer, Config(relations, thresholds, from_cues, {}, plan.layout_step, ""), work, out)
    return {"documents": len(examples), "labelled": len(labelled), "from_cues": len(from_cues)} | report


def _keep_well_labelled(examples: Sequence[Example]) -> list[str]:
    """Return the keys of the relations that have enough labels, and drop the others from labelled examples."""
    counts: Counter[str] = Counter()
    for example in examples:
        for key, search in example.searches.items():
            if counts[key] < LEAST_LABELS:
                labels = example.labelled(search)
                counts[key] += sum(any(is_right(c, [label]) for c in search.candidates) for label in labels)
    learned = sorted(key for key, count in counts.items() if count >= LEAST_LABELS)
    for example in examples:
        wanted = example.labels is not None
        example.searches = {key: search for key, search in example.searches.items() if (key in learned) == wanted}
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


def _relations_read(examples: Sequence[Example]) -> set[str]:
    return {search.relation.name for example in examples for search in example.searches.values()}


def _train_taggers(
    labelled: Sequence[Example], shared: list[Sample], sampler: Sampler, plan: TaggerPlan, work: Path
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
    labelled: Sequence[Example], learned: Sequence[str], plan: TaggerPlan, work: Path
) -> tuple[dict[str, float], dict[str, Any]]:
    trained = {key: train_ngram_model(labelled, key) for key in learned}
    arrays = {f"{key}/{name}": array for key in learned for name, array in trained[key][0]._asdict().items()}
    (work / NGRAMS).write_bytes(safetensors.numpy.save(arrays))
    if not learned:
        return {}, {}
    forest, weighed = train_forest(labelled, {key: trained[key][1] for key in learned}, plan.folds, plan.seed)
    export_forest(forest.dump_model(), work / FOREST)
    results: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    wanted: Counter[str] = Counter()
    for example, scored in zip(labelled, weighed, strict=True):
        for key, search in example.searches.items():
            labels = example.labelled(search)
            results[key] += outcomes([one for one in scored if one[0].relation is search.relation], labels)
            wanted[key] += len(labels)
    thresholds = {key: best_threshold(results[key]) for key in learned}
    return thresholds, _report(results, wanted, thresholds)


def _report(
    results: Mapping[str, list[tuple[float, bool]]], wanted: Mapping[str, int], thresholds: Mapping[str, float]
) -> dict[str, Any]:
    counts = {}
    for key, threshold in thresholds.items():
        stated = [right for logit, right in results[key] if logit >= threshold]
        counts[key] = Counter(wanted=wanted[key], found=len(stated), right=sum(stated))
    by_relation = {key: f1(count) for key, count in counts.items()}
    return {"held_out_f1": f1(sum(counts.values(), Counter())), "by_relation": by_relation}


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
