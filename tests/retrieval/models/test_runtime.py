import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from tokenizers import Tokenizer

from doc2dial.core.models import cache_folder
from doc2dial.retrieval import evidence
from doc2dial.retrieval.models.backbone import CHINESE_ENCODER, CROSS_ENCODER, ENGLISH_ENCODER, backbone
from doc2dial.retrieval.models.cross_encoder import SHIPPED, cross_encode
from doc2dial.retrieval.models.embedding import Embedder
from doc2dial.retrieval.models.inputs import TokenRole, question_tokens
from doc2dial.retrieval.options import Options
from doc2dial.retrieval.passages import STORED

BICYCLE = "You must report a stolen bicycle to the police within 48 hours. We pay up to $800 for each bicycle."
PET = "宠物生病的，您应当在就诊后7日内通知我们。每次门诊最多赔付500元。"


def test_the_cross_encoder_prefers_the_text_that_answers_in_either_language():
    for question in ("How much do you pay for a stolen bike?", "自行车被偷了赔多少？"):
        bicycle, pet, shed = cross_encode(question, "", [BICYCLE, PET, "The shed is painted every spring."], SHIPPED)
        assert bicycle > max(pet, shed)


def test_a_logit_does_not_depend_on_the_other_texts():
    assert cross_encode("bike", "", [PET, BICYCLE, ""], SHIPPED)[1] == cross_encode("bike", "", [BICYCLE], SHIPPED)[0]


@pytest.mark.parametrize("name", [CROSS_ENCODER, CHINESE_ENCODER, ENGLISH_ENCODER])
def test_the_pruned_tokenizer_cuts_as_the_whole_one_does(name):
    whole = Tokenizer.from_file(str(backbone(name).folder / "tokenizer.json"))
    whole.no_padding()
    for text in (BICYCLE, PET, "“Insured’s” ① 4.2(b) — €5"):
        assert backbone(name).tokenise(text).tokens == whole.encode(text, add_special_tokens=False).tokens
    assert backbone(name).separator not in backbone(name).tokenise("a </s> b [SEP]").ids


def test_a_long_question_keeps_its_opening_and_its_end():
    model = backbone(ENGLISH_ENCODER)
    tokens = question_tokens(model, f"flood {'and so on ' * 900} garage", "roof")
    asked = tokens.ids[tokens.worded & (tokens.roles == TokenRole.QUESTION)].tolist()
    assert [asked[1], asked[-1]] == model.tokenise("flood garage").ids and len(tokens.ids) < 80


def run(code, **variables):
    return subprocess.run([sys.executable, "-c", code], env=os.environ | variables, capture_output=True, text=True)


def test_once_prepared_the_models_need_no_torch_and_no_network():
    Embedder().prepare()
    evidence.prepare(Options())
    code = (
        "import sys; from doc2dial.retrieval.evidence import *; from doc2dial.retrieval.models.embedding import *;"
        "prepare(Options()); Embedder().embed(['a', '字']); print(*sys.modules)"
    )
    modules = run(code, HF_HUB_OFFLINE="1").stdout.split()
    assert "onnxruntime" in modules and not {"torch", "transformers"} & set(modules)


def test_the_graph_for_a_gpu_is_in_floats_and_is_generated_without_loading_torch_here(tmp_path):
    Embedder().prepare()
    shutil.copytree(cache_folder() / "downloads", tmp_path / "downloads")
    code = (
        "import sys; from doc2dial.retrieval.models import embedding, runtime; runtime.has_gpu = lambda: True;"
        f"print(embedding.Embedder().embed([{BICYCLE!r}])[0].vector.hex()); assert 'torch' not in sys.modules"
    )
    done = run(code, DOC2DIAL_CACHE=str(tmp_path))
    assert done.returncode == 0, done.stderr
    exact, quick = (
        np.frombuffer(each, STORED) for each in (bytes.fromhex(done.stdout), Embedder().embed([BICYCLE])[0][0])
    )
    [graph] = tmp_path.glob("*.onnx")
    assert b"MatMulInteger" not in graph.read_bytes() and exact @ quick > 0.97


def test_offline_with_nothing_cached_the_command_says_what_to_do(tmp_path):
    code = f"import sys; sys.argv[1:] = ['models', '-l', r'{tmp_path}']; from doc2dial.cli.main import main; main()"
    done = run(code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert done.returncode == 1 and "Connect to the internet" in done.stderr and "Traceback" not in done.stderr
