"""The set-up that docs/editors.md gives, in headless Neovim. NVIM_PROGRAM names another Neovim than the one on PATH."""

import os
import re
from pathlib import Path

from harness import ALLOCMATCH, ROOT, ProjectTest

NEOVIM = os.environ.get("NVIM_PROGRAM", "nvim")


class Neovim(ProjectTest):
    def documented_set_up(self) -> Path:
        current, older = re.findall(r"```lua\n(.*?)```", (ROOT / "docs" / "editors.md").read_text(), re.DOTALL)
        return self.write("init.lua", f'if vim.fn.has("nvim-0.11") == 1 then\n{current}else\n{older}end\n')

    def test_a_fault_in_another_file_appears_clears_and_is_fixed(self) -> None:
        self.write("buffer.h", "struct Buffer { Buffer(); ~Buffer(); char *bytes; };\n")
        self.write("make.cpp", '#include "buffer.h"\nBuffer::Buffer() { bytes = new char; }\n')
        drop = self.write("drop.cpp", '#include "buffer.h"\nBuffer::~Buffer() { /* é😀 */ delete bytes; }\n')
        self.write_database("make.cpp", "drop.cpp")
        session = Path(__file__).with_name("neovim_session.lua")
        options = ["--headless", "-n", "-i", "NONE", "-u", str(self.documented_set_up())]
        path = f"{ALLOCMATCH.parent}:{os.environ['PATH']}"
        self.command(NEOVIM, *options, "-S", session, env={"PATH": path}, timeout=400)
        self.assertIn("{ /* é😀 */ delete[] bytes; }", drop.read_text())
