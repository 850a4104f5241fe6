"""--fix and --diff: the fixed program compiles, checks clean and runs clean, and nothing else changes."""

import os

from samples import WARNING, SampleTest

ROW = "struct Row { int *cell = new int; ~Row() { delete cell; } };\n"
# The headers, a faulty body of main, and what the fix must write.
FAULTS = [
    ("", "Row *rows = new Row[2]; delete rows;", "delete[] rows;"),
    ("", "Row *row = new Row; delete [] row;", "delete row;"),
    ("string.h", 'char *name = strdup("a"); delete[] name;', "free(name);"),
    ("cstring", 'const char *name = strdup("a"); delete[] name;', "free((void *)name);"),
    ("cstdlib", "Row *rows = new Row[2]; std::free(rows);", "delete[] rows;"),
    ("cstdio", 'FILE *pipe = popen("true", "r"); if (pipe) fclose(pipe);', "pclose(pipe);"),
    ("memory", "std::unique_ptr<Row> rows(new Row[2]);", "std::unique_ptr<Row[]> rows"),
    ("new", "alignas(Row) char bytes[sizeof(Row)]; Row *row = new (bytes) Row; *row->cell = 1;", "row->~Row();"),
    ("new", "void *block = operator new(8); Row *row = new (block) Row; operator delete(block);", "row->~Row(); op"),
    ("new", "char bytes[sizeof(double)]; new (bytes) double(1);", "alignas(double) char bytes"),
]


class Fixes(SampleTest):
    def test_each_kind_of_fix_gives_a_correct_program(self) -> None:
        for header, body, expected in FAULTS:
            with self.subTest(body):
                include = f"#include <{header}>\n" if header else ""
                source = self.write("a.cpp", f"{include}{ROW}int main() {{ {body} }}\n")
                self.assertIn("fixed 1 finding", self.allocmatch("check", "--fix", "a.cpp").stderr)
                self.assertIn(expected, source.read_text())
                self.allocmatch("check", "a.cpp")
                self.command("c++", "-g", "a.cpp", "-o", "a.out")
                self.allocmatch("run", "--", "./a.out")

    def test_an_owner_is_mended_in_its_header(self) -> None:
        header = self.write("a.h", "#include <memory>\nstruct A { void fill(); std::shared_ptr<char> bytes; };\n")
        self.write("a.cpp", '#include "a.h"\nvoid A::fill() { char *p = new char[8]; bytes.reset(p); }\n')
        self.allocmatch("check", "--fix", "a.cpp")
        self.assertIn("std::shared_ptr<char[]> bytes;", header.read_text())

    def test_no_fix_is_made_that_might_be_wrong(self) -> None:
        for text in [
            "#define DROP(p) delete p\nvoid f() { DROP(new int); int *p = new int[2]; DROP(p); }\n",
            "template <class T> void drop(T *p) { delete p; }\nvoid f() { drop(new int[2]); }\n",
            "static void drop(int *p) { delete p; }\nvoid f() { drop(new int); }\nvoid g() { drop(new int[2]); }\n",
            "#include <cstdlib>\nvoid f() { void *p = new int[2]; std::free(p); }\n",
            "#include <cstdlib>\nclass A { ~A(); };\nvoid f() { A *a = new A; std::free(a); }\n",
        ]:
            with self.subTest(text):
                source = self.write("a.cpp", text)
                self.allocmatch("check", "--fix", "a.cpp", status=1)
                self.assertEqual(source.read_text(), text)

    def test_every_other_byte_the_mode_and_a_link_are_kept(self) -> None:
        text = b"\xef\xbb\xbfvoid f() { int *p = new int[2]; delete p; }\r\n// caf\xe9 \xd6\xd0\r\n\tint x;"
        source = self.write("real.cpp", text)
        source.chmod(0o754)
        (self.project / "link.cpp").symlink_to("real.cpp")
        self.allocmatch("check", "--fix", "--no-cache", "link.cpp")
        self.assertEqual(source.read_bytes(), text.replace(b"delete", b"delete[]"))
        self.assertEqual(source.stat().st_mode & 0o777, 0o754)
        self.assertTrue((self.project / "link.cpp").is_symlink())
        self.assertCountEqual(os.listdir(self.project), ["link.cpp", "real.cpp"])

    def test_a_diff_changes_nothing_and_applies(self) -> None:
        text = (WARNING + "\n" * 9 + WARNING.replace("f()", "g()")).replace("\n", "\r\n").rstrip().encode()
        for apply in ["git", "apply"], ["patch", "--binary", "-p1", "-i"]:
            source = self.write("sub dir/é.cpp", text)
            self.allocmatch("check", "--diff", "-o", "fix.patch", source, status=1)
            self.assertEqual(source.read_bytes(), text)
            self.command(*apply, "fix.patch")
            self.assertEqual(source.read_bytes(), text.replace(b"delete", b"delete[]"))

    def test_a_file_that_changed_during_the_run_is_refused(self) -> None:
        source = self.write("a.cpp", WARNING)
        os.mkfifo(self.project / "baseline")
        # The baseline is read after the analysis, so opening the pipe waits for just that moment.
        script = "{ echo '// edit' >>a.cpp; } >baseline & exec allocmatch check --fix a.cpp --baseline baseline"
        self.assertIn("changed during the run", self.command("sh", "-c", script, status=2).stderr)
        self.assertEqual(source.read_text(), WARNING + "// edit\n")
