"""What is read from a package's declarations."""

from tests.code.support import config, node_package


def test_an_option_has_its_text_default_and_deprecation(typescript):
    read = typescript("""
        interface Base {
          /** How long to wait. @default 30 */
          waitTime?: number;
        }
        export interface Options extends Base {
          /**
           * Opens the {@link Flue}.
           * @deprecated Use `vent`.
           */
          open?: boolean;
          vent: string;
          /** @internal */
          secret: string;
        }
        export type Fewer = Omit<Options, "vent"> & { extra: 1 };
        export {};
    """)
    assert read.lines("Options.waitTime") == ["waitTime?: number", "How long to wait.", "Default: `30`"]
    assert read.lines("Options.open") == ["open?: boolean", "Deprecated: Use `vent`.", "Opens the `Flue`."]
    assert "- `vent: string`" in read.lines("Options")
    assert read["Fewer.waitTime"] is read["waitTime"] is read["Options.waitTime"]
    assert not read.has("Options.secret") and not read.has("Base")


def test_options_that_cannot_be_imported_are_read_too(typescript):
    read = typescript("""
        type Settings = { /** Who may call. */ origin: string };
        type Unused = { /** Nobody. */ origin: string };
        export declare const cors: (settings?: Settings, more?: { /** Says why. */ loud: boolean }) => void;
        export {};
    """)
    assert read.names == ["cors", "Settings", "Settings.origin"]
    assert read.lines("cors")[-1] == "- `loud: boolean`: Says why."
    assert "not exported" in read.lines("Settings")[1]


def test_an_export_appears_once_under_its_first_name_and_path(typescript):
    read = typescript(
        {
            "out/index.d.ts": 'import * as k from "./all.js";\nexport * from "./all.js";\nexport { k };',
            "out/all.d.ts": 'export { a as fire } from "./chunk.ts";\nexport type * from "./index";',
            "out/chunk.d.ts": "declare function light(): void;\nexport { light as a };",
            "out/tools/rake.d.ts": "export default function (ash: number): void;",
        },
        exports={".": {"types": "./out/index.d.ts"}, "./tools/*": "./out/tools/*.js", "./x": None},
    )
    assert sorted(read.names) == ["fire", "k", "rake"]
    assert read.lines("k.fire") == ["function fire(): void", 'import { fire } from "kiln"']
    assert read.lines("rake")[1] == 'import rake from "kiln/tools/rake"'
    assert (read["fire"].url, read.warnings) == ("npm:kiln@2.7/out/chunk.d.ts#fire", [])


def test_a_class_has_its_constructor_and_public_members(typescript):
    read = typescript("""
        /** A chamber. */
        export declare class Oven<in out T> {
          /** @param litres - Its size, or [none]. */
          constructor(litres: number);
          get heat(): import("./units").Degrees<T>;
          static build(): Oven<1>;
          protected purge(): void;
          #gas;
        }
        export declare const oven: Oven<1>;
    """)
    assert read.lines("Oven")[:2] == ["class Oven<in out T>", "new Oven(litres: number)"]
    assert {"- `litres`: Its size, or [none].", "- `get heat(): Degrees<T>`"} <= set(read.lines("Oven"))
    assert (read.names, read.warnings) == (["Oven", "Oven.build", "oven"], [])
    assert read["oven.build"].name == "Oven.build"


def test_types_come_from_another_package_through_export_assignment(project):
    types = """
        import * as core from "kiln-core";
        declare function k(): core.Reply;
        declare namespace k {
          interface Reply extends core.Reply {}
          var reply: Reply;
        }
        export = k;
    """
    read = project(
        config("npm:kiln")
        | node_package({"index.js": ""})
        | node_package({"index.d.ts": types}, "@types/kiln")
        | node_package(
            {"index.d.ts": "export interface Reply { /** Ends it. */ send(): void }"}, "@types/kiln-core"
        )
    )
    assert read.names == ["kiln", "kiln.Reply", "kiln.Reply.send", "kiln.reply"]
    assert read.lines("kiln")[:2] == ["function kiln(): core.Reply", 'import kiln from "kiln"']
    assert read["Reply.send"].url == "npm:kiln@2.7/@types/kiln/index.d.ts#kiln.Reply.send"


def test_modules_that_are_declared_or_added_to_by_name(typescript):
    read = typescript(
        {
            "index.d.ts": '/// <reference path="a.d.ts" />\n/// <reference path="b.d.ts" />\n'
            "export interface Tools {}",
            "a.d.ts": 'import "./index";\ndeclare module "./index" { interface Tools { rake(): void } }',
            "b.d.ts": 'declare module "kiln/flue" { function vent(): void }',
        }
    )
    assert read.names == ["Tools", "Tools.rake", "vent"]


def test_a_workspace_package_is_read_from_its_source_without_its_bodies(typescript):
    code = (
        "export function f(a = 1): void { secret() }\nexport const g = (b: 2) => secret();\nfunction h() {}"
    )
    read = typescript({"src/index.ts": code}, main="src/index.ts")
    assert [read.lines(each)[0] for each in read.names] == ["function f(a = 1): void", "const g = (b: 2)"]


def test_what_cannot_be_read_is_a_warning(typescript):
    read = typescript('export * from "./gone";\nexport declare function f(): void;\n))) class')
    assert read.names == ["f"]
    assert [each.partition("index.d.ts:")[2][:9] for each in read.warnings] == ["3: this c", "1: ./gone"]


def test_a_package_without_types_gives_its_readme_and_a_warning(typescript):
    read = typescript({"index.js": "", "Readme.md": "# Kiln\n\nFires pots."})
    assert [each.url for each in read.entries] == ["npm:kiln@2.7/Readme.md"]
    assert "install @types/kiln" in read.warnings[0]


def test_an_export_is_shown_by_the_name_that_it_is_declared_with(typescript):
    read = typescript("export { fire as bake };\nexport declare function fire(using: string): void;")
    assert read.lines("bake") == [
        "function fire(using: string): void",
        'import { fire } from "kiln"',
        "Also named: `bake`.",
    ]


def test_a_plain_export_comes_before_its_namesake_in_a_namespace(typescript):
    read = typescript(
        {
            "index.d.ts": 'export { first } from "./a";\nexport * as patterns from "./a";\n'
            'export * from "./b";',
            "a.d.ts": "export const first: 1;\nexport const cone: RegExp;\nexport const glaze: RegExp;",
            "b.d.ts": "export function cone(): void;",
        }
    )
    assert (read["cone"].name, read["glaze"].name) == ("cone", "patterns.glaze")


def test_a_member_with_no_comment_takes_that_of_the_one_it_overrides_or_implements(typescript):
    read = typescript("""
        export interface Heater { /** Lights it. */ light(): void; /** Unused here. */ idle?: 1 }
        export class Box { /** In litres. */ size: number; /** @internal */ seal(): void }
        export class Oven extends Box implements Heater { light(): true; size: 40; seal(): void }
    """)
    assert read.lines("Oven.light") == ["light(): true", "Lights it."]
    assert read.lines("Oven.size") == ["size: 40", "In litres."]
    assert read.lines("Oven.seal") == ["seal(): void"]
    assert not read.has("Oven.idle")


def test_a_sample_that_is_barely_indented_keeps_its_lines(typescript):
    read = typescript("""
        /**
         * Examples:
         *
         *   fire(1); // gently
         *   fire(9);
         */
        export function fire(cone: number): void;
    """)
    assert "fire(9);" in "\n".join(read.lines("fire")).splitlines()


def test_a_deprecated_overload_does_not_deprecate_the_others(typescript):
    read = typescript("""
        /** @deprecated Pass a cone. */
        export function fire(): void;
        export function fire(cone: number): void;
        /** @deprecated Fire it. */
        export function bake(): void;
    """)
    assert read.lines("fire")[:3] == [
        "function fire(cone: number): void",
        'import { fire } from "kiln"',
        "Deprecated overloads:",
    ]
    assert "Pass a cone." in read.lines("fire")[-1]
    assert read.lines("bake")[-1] == "Deprecated: Fire it."
    assert read["fire"].weight > read["bake"].weight


def test_what_an_assigned_namespace_holds_is_imported_by_name(typescript):
    read = typescript("export = Kiln;\ndeclare namespace Kiln { function fire(): void; }")
    assert read.lines("Kiln.fire") == ["function fire(): void", 'import { fire } from "kiln"']


def test_an_export_that_is_a_reserved_word_is_imported_with_its_module(typescript):
    read = typescript("declare function _enum(): void;\nexport { _enum as enum };")
    assert read.lines("enum")[1] == 'import * as kiln from "kiln"'


def test_a_name_alone_means_the_first_export_that_has_it(typescript):
    read = typescript(
        {
            "index.d.ts": 'export { Cone, Plan } from "./core";\nexport function heatUp(): void;',
            "core.d.ts": "export interface Plan { /** Warms. */ heatUp: 1 }\nexport type Cone = 1;\n"
            "export { Cone as heatUp };",
        },
        exports={".": "./index.js", "./core": "./core.js"},
    )
    assert [read[each].name for each in ("heatUp", "kiln/core.heatUp")] == ["heatUp", "Cone"]
