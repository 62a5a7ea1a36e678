"""Reading and validating specs."""

import json
import random
import re
import shutil
from pathlib import Path

import jsonschema
import pytest
import yaml

from gfxgen.backends.load import load_catalog
from gfxgen.emit.headers import generate
from gfxgen.errors import LocatedError, UserError
from gfxgen.options import Options
from support import DATA, contents, gfxgen, write
from support.toolchain import ROOT

HEAD = "format: 1\nfamily: mine\ninherits: gfx942\nprocessors: [gfx999]\n"
SHIPPED = sorted((ROOT / "arch_specs").glob("*.yaml"))


def family(text, name="mine.yaml"):
    return load_catalog([write(f"specs/{name}", text).parent]).family_of("gfx999")


def test_list_shows_every_name():
    listed = gfxgen("list").stdout
    assert re.search(r"gfx94x +64 +gfx942 gfx9-4-generic", listed)
    assert re.search(r"gfx94x .* cdna3 .* mi300x", listed)


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        (HEAD + "hazrds: {}", "5:1", "unknown key 'hazrds'; did you mean 'hazards'?"),
        (HEAD + "wave: {sizes: [64]}\nWave: {sizes: [32]}", "6:1", "duplicate key 'wave'"),
        (HEAD + "cache: {line_size: big}", "5:20", "expected a number"),
        (HEAD + "cache: {line_size: 010}", "5:20", "octal or decimal"),
        (HEAD + "access: {prefetches: often}", "5:22", "expected"),
        (HEAD + "descriptor: {base: 7:0}", "5:20", "48"),
        (HEAD + "cache: [1]", "5:8", "expected a mapping"),
        (HEAD + "cache:\n", "5:7", "a value is missing"),
        (HEAD + "policy: {fields: {nt: {bits: 4}}}", "5:30", "overlaps"),
        (HEAD + "waits: {counters: {expcnt: {bits: 4:6}}}", "5:35", "write 6:4"),
        (HEAD + "coherence: {enumerators: {BIG: 64}}", "5:32", "too wide"),
        (HEAD.replace("gfx942", "gfx1201") + "access: {store: {16: null}}", "5:22", "needs the store of size 16"),
        (HEAD + "policy: {load: {device: null}}", "5:25", "'device' is missing"),
        (HEAD + "policy: {load: {device: sc2}}", "5:25", "no field spells 'sc2'"),
        (HEAD + 'access: {store: {4: "x\\" y"}}', "5:21", "expected an assembler mnemonic"),
        (HEAD.replace("[gfx999]", "[gfx999, GFX999]"), "4:22", "claimed twice"),
        (HEAD.replace("gfx942", "mine"), "3:11", "inheritance cycle: mine -> mine"),
        (HEAD.replace("gfx942", "gfx94y"), "3:11", "did you mean"),
        (HEAD.replace("gfx942", "gfx12"), "3:11", "choose one of gfx120x, gfx125x"),
        (HEAD.replace("mine", "../../x"), "2:9", "expected a name"),
        (HEAD.replace("1", "3", 1), "1:9", "upgrade gfxgen"),
        (HEAD[10:], "1:1", "'format' is missing"),
        (HEAD + "wave:\n\tsizes: [64]", "6:1", "tab"),
        (HEAD + "description: !!python/object:os.system x", "5:14", "tags"),
        ("# nothing\n", "1:1", "empty"),
        (HEAD.encode("utf-16"), "1:1", "UTF-8"),
        (HEAD + "#" * (1 << 20), "1:1", "larger than the limit"),
        (HEAD + "x-deep: " + "[" * 99, "5:40", "nested deeper"),
        (
            HEAD + "x-0: &a0 [1]\n" + "".join(f"x-{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)),
            "10:21",
            "more values",
        ),
    ],
    ids=range(29),
)
def test_a_fault_is_a_located_error(text, place, message):
    with pytest.raises(LocatedError) as raised:
        family(text)
    assert re.search(rf"mine\.yaml:{place}: error: .*{re.escape(message)}", str(raised.value))


def test_all_errors_come_in_one_run_and_nothing_is_written(tmp_path):
    write("specs/a.yaml", HEAD + "hazrds: {}\npolicy: {fields: {nt: {bits: 4}}}\n")
    write("specs/b.yaml", HEAD.replace("mine", "other") + "cache: {type: readwrite}\n")
    errors = gfxgen("generate", "--spec-dir", "specs", status=2).stderr
    assert errors.endswith("gfxgen: 4 errors\n")
    assert "    hazrds: {}\n    ^" in errors
    assert not (tmp_path / "generated").exists()


def test_an_inherited_values_error_points_at_the_parent_too():
    with pytest.raises(
        LocatedError, match=r"(?s)gfx94x\.yaml:\d+:\d+: error: no field spells 'nt'.*mine\.yaml:3:11: note"
    ):
        family(HEAD + "policy: {fields: {nt: null}}")


CLEAN = HEAD + "cache: {line_size: 64}\nhazards: {clause: 2}\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "---\n# A comment.\n\n" + CLEAN.replace("\n", "  # and more\n\n"),
        CLEAN.replace("gfx", "GFX").replace("line_size", "Line-Size"),
        CLEAN.replace("64", "0x40").replace("clause: 2", "clause: 0b10"),
        CLEAN.replace("64", '"64"').replace("format: 1", "format: '1'").replace("[gfx999]", "gfx999"),
        HEAD + "x-shared: &shared {line_size: 64}\ncache: {<<: *shared}\nhazards: {clause: 2}",
    ],
    ids=range(7),
)
def test_a_file_as_people_save_it_is_the_clean_one(text):
    clean = family(CLEAN)
    assert (clean.cache.line_size, clean.hazards.clause) == (64, 2)
    shutil.rmtree("specs")
    assert family(text, "mine.YML") == clean


def test_a_users_spec_wins_only_for_the_processors_that_it_names():
    catalog = load_catalog([write("specs/a.yaml", CLEAN.replace("gfx999", "gfx942").replace("mine", "gfx94x")).parent])
    assert [catalog.family_of(name).cache.line_size for name in ("gfx942", "gfx9-4-generic", "gfx950")] == [
        64,
        128,
        128,
    ]


@pytest.mark.parametrize(
    "text", ["*/ int x; /*", "one\n#error two", "ends in \\", "trigraph ??/", "{{ 7 * 7 }} {% raw %}", "a\u2028b\rc\0"]
)
def test_text_from_a_spec_stays_in_its_comment(build, tmp_path, text):
    quoted = json.dumps(text)
    write(
        "specs/a.yaml",
        f"{HEAD}description: {quoted}\npolicy: {{fields: {{nt: {{meaning: {quoted}}}}}}}".replace("gfx999", "gfx942"),
    )
    hostile = (tmp_path / "specs").rename(tmp_path / "x *\n#error \\")
    build.headers = tmp_path / "out"
    gfxgen("generate", "--spec-dir", hostile, "--arch", "gfx942", "-o", build.headers)
    assert build.device(
        "static_assert(load_bits<system_nt>() == 19);", "gfx942", "-trigraphs", "-Wall", "-Werror"
    ).exists()
    assert b" 49 " not in b"".join(contents(build.headers).values())


def test_damaged_specs_give_headers_or_a_located_error(tmp_path):
    rng = random.Random(1)
    junk = [
        "",
        "null",
        "~",
        "0",
        "-1",
        "999",
        "[]",
        "{}",
        "[a, [b]]",
        "&a *a",
        "'",
        "\t",
        ":",
        "7:0",
        "gfx9",
        "glc",
        "{hint}",
        "\n",
    ]
    outcomes = set()
    for file in SHIPPED:
        shutil.copy(file, write(f"specs/{file.name}", "").parent)
    for _ in range(60):
        file = rng.choice(SHIPPED)
        words = re.split(r"([\w.*:-]*\w|\n)", file.read_text())
        for _ in range(rng.randint(1, 2)):
            words[rng.randrange(1, len(words), 2)] = rng.choice([rng.choice(junk), rng.choice(words)])
        write(f"specs/{file.name}", "".join(words))
        try:
            catalog = load_catalog([tmp_path / "specs"])
        except UserError as error:
            assert re.match(r"\S+\.yaml:\d+:\d+: error: ", str(error))
            outcomes.add("error")
        else:
            damaged = tuple(family.processors[0] for family in catalog.families if family.family == file.stem)
            assert all(generate(catalog, Options(arch=damaged)).headers.values())
            outcomes.add("headers")
        shutil.copy(file, "specs")
    assert outcomes == {"error", "headers"}


def test_an_enumerator_that_a_style_would_declare_twice():
    write("specs/mine.yaml", HEAD + "coherence: {enumerators: {glc: 1}}")
    errors = gfxgen("generate", "--spec-dir", "specs", "--coherence-style", "ck_tile", status=2).stderr
    assert errors.startswith("specs/mine.yaml:5:32: error: ")


def test_a_counter_that_the_combined_wait_cannot_have():
    with pytest.raises(LocatedError, match=r"mine.yaml:5:\d+: error"):
        family(HEAD + "waits: {counters: {expcnt: null, export: {bits: 6:4}}, immediate: [vmcnt, export, lgkmcnt]}")


def test_the_schema_takes_the_shipped_specs_and_refuses_a_wrong_one():
    schema = json.loads(gfxgen("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)

    def as_an_editor_reads(node):
        if isinstance(node, yaml.MappingNode):
            return {key.value: as_an_editor_reads(value) for key, value in node.value}
        if isinstance(node, yaml.SequenceNode):
            return [as_an_editor_reads(item) for item in node.value]
        return json.loads(node.value) if re.fullmatch(r"null|true|false|\d+", node.value) else node.value

    for file in [*SHIPPED, *(DATA / "format_1/specs").iterdir()]:
        jsonschema.validate(as_an_editor_reads(yaml.compose(file.read_text())), schema)
    for wrong in ({"hazrds": {}}, {"wave": {"sizes": [48]}}, {"format": 3}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"format": 1, "family": "x"} | wrong, schema)


def test_no_architecture_is_named_in_the_code_or_the_templates():
    """Help texts and docstrings give examples, so they are left out."""
    for file in [*(ROOT / "generator").rglob("*.py"), *(ROOT / "templates").rglob("*.j2")]:
        text = re.sub(r'(?s)""".*?"""|# [^\n]*|// [^\n]*', "", file.read_text())
        assert not re.findall(
            r"\bgfx\d\w*|\bsm_\d+|\bglobal_(?:load|store)\w*|\bs_wait\w*|\bs_nop|\bvmcnt|\bglc\b(?!\")", text
        ), file


def test_every_shipped_file_is_yaml_without_libyaml():
    for file in (ROOT / "arch_specs").rglob("*.yaml"):
        assert yaml.compose(file.read_text(), yaml.SafeLoader).value


def test_a_spec_folder_with_no_spec_is_an_error():
    write("specs/notes.txt", "")
    assert "specs" in gfxgen("generate", "--spec-dir", "specs", status=2).stderr


@pytest.mark.parametrize(("name", "line_size"), [("MI300X", 128), ("rdna4", 256), ("rdna3.5", 128), ("mi455x", None)])
def test_inherits_takes_the_names_that_arch_takes(name, line_size):
    assert family(HEAD.replace("gfx942", name)).cache.line_size == line_size


@pytest.mark.parametrize("processor", ["gfx942", "gfx999"])
def test_inheritance_does_not_depend_on_the_processor(processor):
    write("specs/a.yaml", f"format: 2\nfamily: mine\ninherits: gfx950\nprocessors: [{processor}]\n")
    assert load_catalog([Path("specs")]).family_of(processor).descriptor.copy_to_lds == (4, 12, 16)


def test_an_unknown_key_is_reported_without_what_follows_from_it():
    write("specs/a.yaml", HEAD.replace("inherits", "extends"))
    errors = gfxgen("generate", "--spec-dir", "specs", status=2).stderr
    assert errors.startswith("specs/a.yaml:3:1: error: unknown key 'extends'; did you mean 'inherits'?")
    assert errors.endswith("gfxgen: 1 error\n")


def test_a_spec_with_no_effect_is_reported():
    write("specs/a.yaml", "format: 2\nfamily: lonely\ninherits: gfx942\ncache: {line_size: 64}\n")
    assert "a.yaml:2:9: warning: 'lonely' has no effect" in gfxgen("list", "--spec-dir", "specs").stderr
    write("specs/b.yaml", HEAD.replace("gfx942", "lonely"))
    assert not gfxgen("list", "--spec-dir", "specs").stderr


def test_the_schema_describes_every_key():
    def undescribed(schema):
        if isinstance(schema, dict):
            yield from (key for key, value in schema.get("properties", {}).items() if not value.get("description"))
        for part in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
            yield from undescribed(part)

    assert list(undescribed(json.loads(gfxgen("schema").stdout))) == []


def test_a_renamed_instruction_class_gives_the_same_code():
    renamed = "assembly: {classes: {padding: null, pause: {match: s_nop, kind: padding}}}"
    folder = write(
        "specs/a.yaml", f"format: 2\nfamily: gfx90a\ninherits: gfx90a\nprocessors: [gfx90a]\n{renamed}"
    ).parent
    theirs, ours = (generate(load_catalog(dirs), Options(arch=("gfx90a",))).headers for dirs in ([folder], []))
    assert re.sub("//.*", "", theirs["detail_families.hpp"]) == re.sub("//.*", "", ours["detail_families.hpp"])


def test_a_fact_that_is_left_out_is_a_compile_error(build, tmp_path):
    write("specs/a.yaml", "format: 2\nfamily: mine\ninherits: gfx942\nprocessors: [gfx942]\nsync: {clock: []}")
    build.headers = tmp_path / "out"
    gfxgen("generate", "--spec-dir", "specs", "--arch", "gfx942", "-o", build.headers)
    assert "give its spec a sync.clock" in build.refused("KERNEL k(long* p) { *p = wall_clock(); }", "gfx942")
