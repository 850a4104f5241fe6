/* The ELF reader, on libelf and libdw. */
#include "reader.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

char *cxx_demangle(const char *symbol, char *buffer, size_t *size, int *status) __asm__("__cxa_demangle");

struct ElfFile {
    Elf *elf;
    Dwarf *dwarf; /* NULL without debug information */
    GArray *symbols;
};

static ElfFile *open_file(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool is_elf = elf && elf_kind(elf) == ELF_K_ELF && elf_cntl(elf, ELF_C_FDREAD) == 0;
    close(descriptor);
    if (!is_elf) {
        elf_end(elf);
        return NULL;
    }
    ElfFile *file = g_new0(ElfFile, 1);
    file->elf = elf;
    file->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    return file;
}

static void close_file(ElfFile *file) {
    if (!file)
        return;
    g_clear_pointer(&file->symbols, g_array_unref);
    dwarf_end(file->dwarf);
    elf_end(file->elf);
    g_free(file);
}

static void read_symbol_table(ElfFile *file, Elf_Scn *section, const GElf_Shdr *header) {
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
        ElfSymbol symbol = {.name = elf_strptr(file->elf, header->sh_link, entry.st_name),
                            .address = entry.st_value,
                            .size = entry.st_size,
                            .is_defined = entry.st_shndx != SHN_UNDEF,
                            .is_global = GELF_ST_BIND(entry.st_info) != STB_LOCAL,
                            .is_function = GELF_ST_TYPE(entry.st_info) == STT_FUNC};
        if (symbol.name && *symbol.name)
            g_array_append_val(file->symbols, symbol);
    }
}

static const GArray *list_symbols(ElfFile *file) {
    if (file->symbols)
        return file->symbols;
    file->symbols = g_array_new(false, false, sizeof(ElfSymbol));
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            read_symbol_table(file, section, &header);
    return file->symbols;
}

static const char *symbol_at(ElfFile *file, uint64_t address) {
    const GArray *symbols = list_symbols(file);
    for (unsigned i = 0; i < symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        if (symbol->is_function && symbol->is_defined && address - symbol->address < symbol->size)
            return symbol->name;
    }
    return NULL;
}

static const char *text_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static uint32_t number_attribute(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) == 0 ? (uint32_t)value : 0;
}

/* Appends the functions that hold an address, innermost first. A function can be nested in another that does not hold
 * it, as a local class's are, so every scope is searched. */
static bool find_functions(Dwarf_Die *parent, uint64_t address, GArray *functions) {
    Dwarf_Die die;
    for (int end = dwarf_child(parent, &die); end == 0; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        bool is_found = dwarf_haschildren(&die) > 0 && find_functions(&die, address, functions);
        bool holds = (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) && dwarf_haspc(&die, address) > 0;
        if (holds)
            g_array_append_val(functions, die);
        if (holds || is_found)
            return true;
    }
    return false;
}

/* Clang writes no .debug_aranges, which dwarf_addrdie would need. */
static bool find_unit(const ElfFile *file, uint64_t address, Dwarf_Die *unit) {
    for (Dwarf_CU *cursor = NULL;
         file->dwarf && dwarf_get_units(file->dwarf, cursor, &cursor, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, address) > 0)
            return true;
    return false;
}

static void step_out_of_inlined(Dwarf_Die *unit, Dwarf_Die *function, ElfFrame *frame, GArray *frames) {
    const char *symbol = text_attribute(function, DW_AT_linkage_name);
    frame->symbol = symbol ? symbol : text_attribute(function, DW_AT_name);
    g_array_append_val(frames, *frame);
    Dwarf_Files *files = NULL;
    frame->path = dwarf_getsrcfiles(unit, &files, NULL) == 0
                      ? dwarf_filesrc(files, number_attribute(function, DW_AT_call_file), NULL, NULL)
                      : NULL;
    frame->line = number_attribute(function, DW_AT_call_line);
    frame->column = number_attribute(function, DW_AT_call_column);
}

static void locate(ElfFile *file, uint64_t address, GArray *frames) {
    ElfFrame frame = {0};
    Dwarf_Die unit;
    Dwarf_Line *row = find_unit(file, address, &unit) ? dwarf_getsrc_die(&unit, address) : NULL;
    if (row) {
        int line = 0, column = 0;
        dwarf_lineno(row, &line);
        dwarf_linecol(row, &column);
        frame = (ElfFrame){text_attribute(&unit, DW_AT_comp_dir),
                           dwarf_linesrc(row, NULL, NULL),
                           (uint32_t)line,
                           (uint32_t)column,
                           NULL,
                           0};
        g_autoptr(GArray) functions = g_array_new(false, false, sizeof(Dwarf_Die));
        find_functions(&unit, address, functions);
        for (unsigned i = 0; i < functions->len; i++) {
            Dwarf_Die *function = &g_array_index(functions, Dwarf_Die, i);
            frame.function_line = number_attribute(function, DW_AT_decl_line);
            if (dwarf_tag(function) == DW_TAG_inlined_subroutine)
                step_out_of_inlined(&unit, function, &frame, frames);
        }
    }
    frame.symbol = symbol_at(file, address);
    g_array_append_val(frames, frame);
}

static void list_sources(ElfFile *file, GArray *frames) {
    Dwarf_Die unit;
    for (Dwarf_CU *cursor = NULL;
         file->dwarf && dwarf_get_units(file->dwarf, cursor, &cursor, NULL, NULL, &unit, NULL) == 0;) {
        ElfFrame frame = {.directory = text_attribute(&unit, DW_AT_comp_dir), .path = dwarf_diename(&unit)};
        if (frame.path)
            g_array_append_val(frames, frame);
    }
}

static bool takes_preload(ElfFile *file) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return gelf_getclass(file->elf) == ELFCLASS64;
    return false;
}

static char *demangle(const char *symbol) {
    return g_str_has_prefix(symbol, "_Z") ? cxx_demangle(symbol, NULL, NULL, NULL) : NULL;
}

const ElfReader allocmatch_elf_reader = {open_file,    close_file,    list_symbols, locate,
                                         list_sources, takes_preload, demangle};
