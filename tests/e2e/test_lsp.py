"""The language server, driven by a scripted editor."""

import re
import shutil
from pathlib import Path
from typing import Any

from harness import ALLOCMATCH, ProjectTest
from lsp_client import CAPABILITIES, Client, Message, frame

HEADER = """#pragma once
struct Buffer {
    Buffer();
    ~Buffer();
    char *bytes;
};
"""
MAKE_RIGHT = '#include "buffer.h"\nBuffer::Buffer() { bytes = new char; }\n'
MAKE_WRONG = MAKE_RIGHT.replace("new char", "new char[8]")
DROP = '#include "buffer.h"\nBuffer::~Buffer() {\n    delete bytes;\n}\n'
LOCAL_FAULT = "void f() {\n    int *p = new int[2];\n    delete p;\n}\n"
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


def offset_of(text: str, position: Message, encoding: str = "utf-16") -> int:
    codec, unit = CODECS[encoding]
    start = [0, *(ending.end() for ending in re.finditer("\r\n|\r|\n", text))][position["line"]]
    return int(start) + len(text[start:].encode(codec)[: position["character"] * unit].decode(codec))


def text_at(text: str, span: Message, encoding: str = "utf-16") -> str:
    return text[offset_of(text, span["start"], encoding) : offset_of(text, span["end"], encoding)]


def apply_action(text: str, path: Path, action: Message, encoding: str = "utf-16") -> str:
    for edit in reversed(action["edit"]["changes"][path.as_uri()]):
        start, end = (offset_of(text, edit["range"][side], encoding) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class ServerTest(ProjectTest):
    def start(self, *options: str | Path) -> Client:
        self.client = self.enterContext(Client([ALLOCMATCH, "lsp", *options], self.project, self.environment))
        return self.client

    def serve(self, *options: str | Path, **capabilities: Any) -> Client:
        client = self.start(*options)
        self.offered = client.initialize({**CAPABILITIES, **capabilities})
        self.addCleanup(self.leave, client)
        return client

    def leave(self, client: Client) -> None:
        self.assertIsNone(client.request("shutdown")["result"])
        client.send(method="exit")
        self.assertEqual(client.process.wait(60), 0)

    def write_buffer_class(self, make: str = MAKE_RIGHT) -> None:
        self.header = self.write("buffer.h", HEADER)
        self.make = self.write("make.cpp", make)
        self.drop = self.write("drop.cpp", DROP)
        self.write_database("make.cpp", "drop.cpp")

    def codes(self, path: Path) -> list[str]:
        return [diagnostic["code"] for diagnostic in self.client.diagnostics(path)]

    def assert_codes(self, path: Path, *codes: str) -> None:
        self.client.catch_up()
        self.assertEqual(self.codes(path), list(codes), self.client.diagnostics(path))

    def wait_for_codes(self, path: Path, *codes: str) -> None:
        self.client.wait_until(lambda: self.codes(path) == list(codes))


class Protocol(ServerTest):
    def test_life_cycle(self) -> None:
        client = self.start()
        self.assertEqual(client.request("shutdown")["error"]["code"], -32002)
        early = self.write("early.cpp", LOCAL_FAULT)
        client.notify_about(early, "didOpen", {"text": LOCAL_FAULT, "version": 1})
        self.assertEqual(set(client.initialize()), {"positionEncoding", "textDocumentSync", "codeActionProvider"})
        self.assertEqual(client.request("initialize", {})["error"]["code"], -32600)
        self.assertEqual(client.request("textDocument/hover", {})["error"]["code"], -32601)
        self.assertEqual(client.request("textDocument/codeAction", {})["error"]["code"], -32602)
        self.assertEqual(client.published, {})
        self.assertIsNone(client.request("shutdown")["result"])
        self.assertEqual(client.request("textDocument/codeAction", {})["error"]["code"], -32600)
        client.send(method="exit")
        self.assertEqual(client.process.wait(60), 0)

    def test_exit_without_shutdown_fails(self) -> None:
        client = self.start()
        client.initialize()
        client.send(method="exit")
        self.assertEqual(client.process.wait(60), 1)

    def test_bad_messages_cost_only_themselves(self) -> None:
        client = self.serve()
        for body, code in ((b"{", -32700), (b"", -32700), (b"[]", -32600), (b'{"id":[],"method":"x"}', -32600)):
            client.send_bytes(frame(body))
            response = client.response()
            self.assertEqual((response["id"], response["error"]["code"]), (None, code), body)
        client.send(method="$/cancelRequest", params={"id": 1})
        client.send(method="textDocument/didOpen", params={"textDocument": {"uri": "untitled:1", "text": LOCAL_FAULT}})
        client.send(id="näme", method="nothing")
        self.assertEqual(client.response()["id"], "näme")
        self.assertEqual(client.published, {})

    def test_frames_may_arrive_in_pieces_with_other_headers(self) -> None:
        client = self.serve()
        body = b'{"id":"a","method":"x"}'
        for byte in b"Content-Type: application/vscode-jsonrpc\r\ncontent-length:%d\r\n\r\n%s" % (len(body), body):
            client.send_bytes(bytes([byte]))
        self.assertEqual(client.response()["id"], "a")

    def test_a_bad_header_ends_the_server_with_the_cause(self) -> None:
        for header in ("Content-Length: -1\r\n\r\n", "Content-Length: 999999999999\r\n\r\n", "x" * 20000):
            self.assertIn("Content-Length", self.allocmatch("lsp", stdin=header, status=2).stderr)

    def test_a_plain_client_gets_neither_actions_nor_progress(self) -> None:
        client = self.serve(window={}, textDocument={})
        self.assertNotIn("codeActionProvider", self.offered)
        client.open(self.write("a.cpp", LOCAL_FAULT))
        methods = [message.get("method") for message in client.received[1:]]
        self.assertEqual(methods, ["textDocument/publishDiagnostics"])

    def test_indexing_shows_progress(self) -> None:
        self.write_buffer_class()
        client = self.serve()
        client.open(self.make)
        create, *steps, _ = (message["params"] for message in client.received[1:])
        self.assertEqual({step["token"] for step in steps}, {create["token"]})
        self.assertRegex(" ".join(step["value"]["kind"] for step in steps), "^begin (report )+end$")
        self.assertEqual(steps[-2]["value"]["message"], "2/2 files")


class Diagnostics(ServerTest):
    def assert_fault_follows_the_buffer(self) -> None:
        client = self.client
        client.open(self.make)
        self.assert_codes(self.drop)
        client.change(self.make, MAKE_WRONG)
        self.assert_codes(self.drop, "array-mismatch")
        client.change(self.make, MAKE_RIGHT)
        self.assert_codes(self.drop)

    def test_a_fault_in_another_file_comes_and_goes(self) -> None:
        self.write_buffer_class()
        self.serve()
        self.assert_fault_follows_the_buffer()
        self.assertEqual(self.make.read_text(), MAKE_RIGHT)

    def test_without_a_database_the_repository_is_the_project(self) -> None:
        self.write_buffer_class()
        (self.project / "compile_commands.json").unlink()
        self.git("init", "-q")
        self.git("add", ".")
        self.serve()
        self.assert_fault_follows_the_buffer()

    def test_loose_files_of_a_folder_are_analysed_together(self) -> None:
        self.write_buffer_class()
        (self.project / "compile_commands.json").unlink()
        self.serve().open(self.drop)
        self.assert_fault_follows_the_buffer()

    def test_a_database_elsewhere(self) -> None:
        self.write_buffer_class()
        (self.project / "out").mkdir()
        shutil.move(self.project / "compile_commands.json", self.project / "out")
        self.serve("-p", "out")
        self.assert_fault_follows_the_buffer()

    def test_links_keep_the_editors_spelling(self) -> None:
        self.write_buffer_class()
        link = self.scratch / "my lïnk #1"
        link.symlink_to(self.project)
        self.make, self.drop = link / "make.cpp", link / "drop.cpp"
        self.serve()
        self.assert_fault_follows_the_buffer()

    def test_the_allocation_is_related_information(self) -> None:
        self.write_buffer_class(MAKE_WRONG)
        self.serve().open(self.drop)
        [diagnostic] = self.client.diagnostics(self.drop)
        self.assertEqual((diagnostic["source"], diagnostic["severity"]), ("allocmatch", 2))
        self.assertEqual(text_at(DROP, diagnostic["range"]), "delete bytes")
        self.assertIn("make.cpp:2", diagnostic["message"])
        allocation = diagnostic["relatedInformation"][0]["location"]
        self.assertEqual(allocation["uri"], self.make.as_uri())
        self.assertEqual(text_at(MAKE_WRONG, allocation["range"]), "new char[8]")

    def test_an_edit_that_only_moves_code_moves_both_ends(self) -> None:
        self.write_buffer_class(MAKE_WRONG)
        self.serve().open(self.drop)
        self.client.open(self.make)
        for before, spacing in (("", ""), ("\n", ""), ("\n", "  "), ("", "/**/"), ("", "")):
            make, drop = before + MAKE_WRONG.replace("= ", "= " + spacing), DROP.replace("delete ", "delete " + spacing)
            self.client.change(self.make, make)
            self.client.change(self.drop, drop)
            [diagnostic] = self.client.diagnostics(self.drop)
            self.assertEqual(text_at(drop, diagnostic["range"]), f"delete {spacing}bytes")
            self.assertEqual(text_at(make, diagnostic["relatedInformation"][0]["location"]["range"]), "new char[8]")

    def test_closing_a_buffer_goes_back_to_the_disk(self) -> None:
        self.write_buffer_class()
        self.serve().open(self.make, MAKE_WRONG)
        self.assert_codes(self.drop, "array-mismatch")
        self.client.notify_about(self.make, "didClose")
        self.wait_for_codes(self.drop)

    def test_an_edited_header_reaches_its_includers(self) -> None:
        self.write_buffer_class()
        self.serve().open(self.header)
        self.client.change(self.header, HEADER + "inline " + LOCAL_FAULT)
        self.assert_codes(self.header, "array-mismatch")
        self.client.change(self.header, HEADER)
        self.assert_codes(self.header)

    def test_a_file_that_was_never_saved_joins_the_project(self) -> None:
        self.write_buffer_class()
        fresh = self.project / "fresh.cpp"
        self.serve().open(fresh, '#include "buffer.h"\nvoid grow(Buffer &b) { b.bytes = new char[9]; }\n')
        self.assert_codes(self.drop, "array-mismatch")

    def test_two_projects_stay_apart(self) -> None:
        self.write_buffer_class(MAKE_WRONG)
        other = Path(shutil.copytree(self.project, self.scratch / "other"))
        database = other / "compile_commands.json"
        database.write_text(database.read_text().replace(str(self.project), str(other)))
        self.serve().open(self.make)
        self.client.open(other / "make.cpp", MAKE_RIGHT)
        self.assert_codes(self.drop, "array-mismatch")
        self.assert_codes(other / "drop.cpp")

    def test_a_ranged_change(self) -> None:
        path = self.write("a.cpp", "// 😀\r\nvoid f() { /* 😀é */ int *p = new int; delete p; }\r\n")
        self.serve().open(path)
        position = {"line": 1, "character": 37}
        self.client.change(path, "[2]", range={"start": position, "end": position})
        self.assert_codes(path, "array-mismatch")

    def test_columns_in_each_encoding(self) -> None:
        on_disk = "\ufeff/* é😀 */ char *make() { return new char[8]; }\r\n"
        text = "char *make();\r\n\tvoid f() { /* é😀語 */ delete make(); }\r\n"
        self.write("make.cpp", on_disk)
        path = self.write("drop.cpp", text)
        self.write_database("make.cpp", "drop.cpp")
        for offered, chosen in ((["utf-32", "utf-8", "utf-16"], "utf-8"), (["utf-16", "utf-8"], "utf-16")):
            with self.subTest(chosen):
                client = self.serve(general={"positionEncodings": offered})
                self.assertEqual(self.offered["positionEncoding"], chosen)
                client.open(path)
                [diagnostic] = client.diagnostics(path)
                self.assertEqual(text_at(text, diagnostic["range"], chosen), "delete make()")
                allocation = diagnostic["relatedInformation"][0]["location"]["range"]
                self.assertEqual(text_at(on_disk[1:], allocation, chosen), "new char[8]")
                fixed = apply_action(text, path, client.actions(path, 1)[0], chosen)
                self.assertEqual(fixed, text.replace("delete", "delete[]"))

    def test_saved_code_that_does_not_parse_is_not_shown_as_clean(self) -> None:
        path = self.write("a.cpp", '#include "absent.h"\n')
        self.serve().open(path)
        self.assert_codes(path, "not-analysed")
        self.assertIn("absent.h", self.client.diagnostics(path)[0]["message"])
        self.client.change(path, path.read_text() + LOCAL_FAULT)
        self.assert_codes(path, "array-mismatch", "not-analysed")


class HalfTypedCode(ServerTest):
    def test_no_prefix_of_a_statement_gives_a_finding(self) -> None:
        self.write(
            "slot.h",
            """
            #include <new>
            struct Item { ~Item(); };
            struct Slot {
                Slot();
                ~Slot();
                void clear();
                void *storage;
            };
            """,
        )
        text = '#include "slot.h"\nvoid Slot::clear() {\n    static_cast<Item *>(storage)->~Item();\n}\nint after;\n'
        path = self.write("clear.cpp", text)
        other = self.write(
            "slot.cpp",
            """
            #include "slot.h"
            Slot::Slot() : storage(::operator new(sizeof(Item))) { new (storage) Item; }
            Slot::~Slot() { clear(); ::operator delete(storage); }
            """,
        )
        self.write_database("clear.cpp", "slot.cpp")
        self.serve().open(path)
        start, end = text.index("static_cast"), text.index(";\n}")
        typed = [text[:cut] + text[end + 1 :] for cut in range(start + 1, end + 1)]
        for partial in typed + [text[:cut] for cut in range(text.index("void") + 1, len(text))]:
            self.client.change(path, partial)
            self.client.catch_up()
            self.assertEqual(self.codes(path) + self.codes(other), [], partial)
        self.client.change(path, text[:start] + text[end + 1 :])
        self.client.catch_up()
        self.assertEqual(self.codes(path) + self.codes(other), ["placement-no-destructor"])

    def test_a_reload_does_not_settle_an_edit(self) -> None:
        path = self.write("a.cpp", "")
        self.write_database("a.cpp")
        self.serve().open(path)
        self.client.change(path, LOCAL_FAULT + "void h() { int x = ")
        self.write_database("a.cpp", flags=["-DRELOADED"])
        self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": []})
        self.assert_codes(path)

    def test_a_lasting_error_elsewhere_holds_nothing_back(self) -> None:
        path, broken = self.write("a.cpp", ""), self.write("b.cpp", '#include "absent.h"\n')
        self.serve().open(path)
        self.client.change(path, "int edited;")
        self.client.open(broken)
        self.client.change(path, LOCAL_FAULT)
        self.assert_codes(path, "array-mismatch")
        self.assert_codes(broken, "not-analysed")

    def test_known_findings_stay_and_new_ones_wait(self) -> None:
        path = self.write("a.cpp", LOCAL_FAULT)
        second = LOCAL_FAULT.replace("f()", "g()")
        self.serve().open(path)
        self.client.change(path, "\n" + LOCAL_FAULT + second + "void h() { int x = ")
        self.assert_codes(path, "array-mismatch")
        self.assertEqual(self.client.diagnostics(path)[0]["range"]["start"]["line"], 3)
        self.client.change(path, LOCAL_FAULT + second)
        self.assert_codes(path, "array-mismatch", "array-mismatch")


class Actions(ServerTest):
    def test_the_fix_and_the_suppression_each_clear_the_finding(self) -> None:
        self.write_buffer_class(MAKE_WRONG)
        unsaved = "// moved down\n" + DROP
        self.serve().open(self.drop, unsaved)
        self.assertEqual(self.client.actions(self.drop, 0), [])
        self.assertEqual(self.client.actions(self.drop, 3, only=["refactor"]), [])
        fix, suppress = self.client.actions(self.drop, 3, only=["quickfix"])
        self.assertEqual(fix["diagnostics"], self.client.diagnostics(self.drop))
        for action, expected in ((fix, "delete[] bytes"), (suppress, "allocmatch-ignore array-mismatch")):
            text = apply_action(unsaved, self.drop, action)
            self.assertIn(expected, text)
            self.client.change(self.drop, text)
            self.assert_codes(self.drop)

    def test_actions_are_for_the_text_sent_last(self) -> None:
        path = self.write("a.cpp", LOCAL_FAULT)
        self.serve().open(path)
        self.client.notify_about(path, "didChange", {"version": 2}, contentChanges=[{"text": "\n\n" + LOCAL_FAULT}])
        self.assertIn("delete[] p", apply_action("\n\n" + LOCAL_FAULT, path, self.client.actions(path, 4)[0]))


class Reloading(ServerTest):
    def test_a_file_that_changes_on_disk(self) -> None:
        self.write_buffer_class()
        self.serve().open(self.drop)
        self.write("make.cpp", MAKE_WRONG)
        self.wait_for_codes(self.drop, "array-mismatch")

    def test_a_database_that_appears_changes_and_breaks(self) -> None:
        path = self.write("a.cpp", f"#ifdef FAULTY\n{LOCAL_FAULT}#endif\n")
        self.serve().open(path)
        self.assert_codes(path)
        self.write_database("a.cpp", flags=["-DFAULTY"])
        self.wait_for_codes(path, "array-mismatch")
        self.write("compile_commands.json", "[{")
        self.wait_for_codes(path, "not-analysed")
        self.write_database("a.cpp")
        self.wait_for_codes(path)

    def test_a_configuration_that_changes_and_breaks(self) -> None:
        self.write_buffer_class(MAKE_WRONG)
        self.serve().open(self.drop)
        self.write(".allocmatch.json", '{"version": 1, "rules": {"array-mismatch": "off"}}')
        self.wait_for_codes(self.drop)
        configuration = self.write(".allocmatch.json", '{"version": 1, "rulez": {}}')
        self.wait_for_codes(self.drop, "not-analysed")
        shown = [message["params"] for message in self.client.received if message.get("method") == "window/showMessage"]
        self.assertIn("rulez", shown[-1]["message"])
        configuration.unlink()
        self.wait_for_codes(self.drop, "array-mismatch")

    def test_a_baseline_hides_what_it_records(self) -> None:
        self.write_buffer_class(MAKE_WRONG)
        self.serve().open(self.drop)
        self.assert_codes(self.drop, "array-mismatch")
        self.allocmatch("baseline")
        self.wait_for_codes(self.drop)
        self.serve("--no-baseline").open(self.drop)
        self.assert_codes(self.drop, "array-mismatch")
