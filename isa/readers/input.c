#include "isa/readers/input.h"

#include <string.h>

#include "base/files.h"
#include "base/intern.h"
#include "isa/mir/mir.h"
#include "isa/readers/assembly/assembly.h"
#include "isa/readers/bundle.h"
#include "isa/readers/elf/code_object.h"

enum { TEXT_LIMIT = 1 << 30 };

/* Files that are given by mistake, by how they begin. */
static const struct {
    const char *beginning, *explanation;
} other_kinds[] = {
    {"BC\xc0\xde", "LLVM bitcode, not machine code: give the file that it is compiled or linked into"},
    {"; ModuleID = ", "LLVM IR, not machine code: compile it with llc, or give it to `gcnsim crosscheck`"},
    {"{", "JSON, not a program: a launch file goes to `gcnsim run`"},
    {"\x89gcnsim", "a trace, not a program: it goes to `gcnsim replay`, `view` or `export`"},
    {"\x1f\x8b", "compressed with gzip: expand it first"},
};

static const char *const source_suffixes[] = {".ll", ".c", ".cc", ".cpp", ".cl", ".cu", ".hip", ".py", NULL};

typedef enum InputKind { INPUT_CODE_OBJECT, INPUT_BUNDLES, INPUT_ASSEMBLY, INPUT_MIR } InputKind;

typedef struct Member {
    Target target;
    BundleEntry entry; /* for INPUT_BUNDLES */
} Member;

struct Input {
    char *path;
    const ReadOptions *options;
    InputKind kind;
    GBytes *bytes;
    char *text;
    Target wanted; /* by --mcpu; no processor if that is absent or unsupported */
    ARRAY(Member) members;
    GPtrArray *offered, *unsupported; /* interned target names; both end in NULL once the file is open */
};

static void add_once(GPtrArray *names, const char *name) {
    const char *interned = intern(name);
    if (!g_ptr_array_find(names, interned, NULL))
        g_ptr_array_add(names, (char *)interned);
}

static bool fail_without_target(const Input *input, Diag *diag) {
    if (g_strv_contains(source_suffixes, strrchr(input->path, '.') ?: ""))
        return diag_fail(diag, (Span){input->path}, "this is source, not machine code: compile it first");
    return diag_fail(diag, (Span){input->path},
                     "the file names no target: give one with --mcpu, such as --mcpu gfx90a%s",
                     input->text ? ", or in a comment `; mcpu: gfx90a`" : "");
}

/* The settings that --mcpu leaves open are the file's. */
static Target refine(Target wanted, const Target *own) {
    if (wanted.processor == own->processor) {
        wanted.xnack = wanted.xnack == SETTING_ANY ? own->xnack : wanted.xnack;
        wanted.sramecc = wanted.sramecc == SETTING_ANY ? own->sramecc : wanted.sramecc;
    }
    return wanted;
}

/* One of the file's several targets, which --mcpu picks from. */
static void offer(Input *input, const char *name, BundleEntry entry) {
    Target target;
    Diag unused;
    add_once(input->offered, name);
    if (!target_parse(name, &target, (Span){0}, &unused)) {
        if (!input->wanted.processor)
            add_once(input->unsupported, name);
    } else if (!input->options->mcpu) {
        *ARRAY_PUSH(&input->members) = (Member){target, entry};
    } else if (input->wanted.processor && target_picks(&input->wanted, &target)) {
        *ARRAY_PUSH(&input->members) = (Member){refine(input->wanted, &target), entry};
    }
}

/* Text can be read for any target, so --mcpu overrules the one that it names. */
static bool choose_text_target(Input *input, const char *named, Span at, Diag *diag) {
    const char *name = input->options->mcpu ?: named;
    Target target, own;
    Diag unused;
    if (!name)
        return fail_without_target(input, diag);
    if (target_is_unsupported(name)) {
        const char *processor = strcasestr(name, "gfx");
        add_once(input->unsupported, processor ?: name);
        return true;
    }
    if (!target_parse(name, &target, at, diag))
        return false;
    const bool has_own = named && target_parse(named, &own, at, &unused);
    *ARRAY_PUSH(&input->members) = (Member){has_own ? refine(target, &own) : target};
    return true;
}

static bool open_mir(Input *input, Diag *diag) {
    if (!strchr(input->text, '\n') && strchr(input->text, '\r'))
        return diag_fail(diag, (Span){input->path},
                         "the lines of this MIR file end in CR alone; save it with LF or CRLF");
    g_auto(GStrv) names = mir_targets(input->text);
    for (char **name = names; *name; name++)
        offer(input, *name, (BundleEntry){0});
    if (input->members.count || (names[0] && !input->options->mcpu))
        return true;
    g_ptr_array_set_size(input->unsupported, 0);
    return choose_text_target(input, NULL, (Span){input->path}, diag);
}

static bool open_text(Input *input, Diag *diag) {
    const Span at = {input->path};
    if (g_bytes_get_size(input->bytes) > TEXT_LIMIT)
        return diag_fail(diag, at, "not a code object, and larger than the limit of 1 GiB for text");
    input->text = text_from_bytes(input->bytes, input->path, diag);
    if (!input->text)
        return diag_fail(diag, at, "not assembly, MIR, a code object or a file with offload bundles");
    if (input->text[strspn(input->text, " \t\r\n")] == '\0')
        return diag_fail(diag, at, "the file is empty");
    if (mir_recognize(input->text)) {
        input->kind = INPUT_MIR;
        return open_mir(input, diag);
    }
    input->kind = INPUT_ASSEMBLY;
    uint32_t line = 0;
    g_autofree char *named = assembly_target(input->text, &line);
    return choose_text_target(input, named, (Span){input->path, line}, diag);
}

/* Machine code is encoded for its family, so --mcpu may name another processor only within it. */
static bool open_code_object(Input *input, Diag *diag) {
    input->kind = INPUT_CODE_OBJECT;
    const char *name = code_object_target(input->path, input->bytes, diag);
    if (!name)
        return false;
    const Processor *wanted = input->wanted.processor;
    Target own;
    Diag unused;
    if (!*name ||
        (wanted && target_parse(name, &own, (Span){0}, &unused) && (own.processor->runs_on & wanted->runs_on)))
        return choose_text_target(input, *name ? name : NULL, (Span){input->path}, diag);
    offer(input, name, (BundleEntry){0});
    return true;
}

static bool open_bundles(Input *input, Diag *diag) {
    input->kind = INPUT_BUNDLES;
    BundleEntries entries = {0};
    const bool listed = bundles_list(input->path, input->bytes, &entries, diag);
    for (size_t i = 0; i < entries.count; i++)
        offer(input, entries.items[i].target, entries.items[i]);
    ARRAY_FREE(&entries);
    return listed && (input->offered->len ||
                      diag_fail(diag, (Span){input->path},
                                "the file holds no AMDGPU code: it is no code object, and has no HIP offload bundle"));
}

static bool check_not_other_kind(const char *path, GBytes *bytes, Diag *diag) {
    for (size_t i = 0; i < G_N_ELEMENTS(other_kinds); i++) {
        const size_t size = strlen(other_kinds[i].beginning);
        const void *beginning = g_bytes_get_region(bytes, 1, 0, size);
        if (beginning && memcmp(beginning, other_kinds[i].beginning, size) == 0)
            return diag_fail(diag, (Span){path}, "this is %s", other_kinds[i].explanation);
    }
    return true;
}

static bool open_any(Input *input, Diag *diag) {
    const char *mcpu = input->options->mcpu;
    if (mcpu && !target_is_unsupported(mcpu) && !target_parse(mcpu, &input->wanted, (Span){0}, diag))
        return false;
    if (is_code_object(input->bytes))
        return open_code_object(input, diag);
    if (may_hold_bundles(input->bytes))
        return open_bundles(input, diag);
    return check_not_other_kind(input->path, input->bytes, diag) && open_text(input, diag);
}

Input *input_from_bytes(const char *path, GBytes *bytes, const ReadOptions *options, Diag *diag) {
    g_autoptr(Input) input = g_new(Input, 1);
    *input = (Input){g_strdup(path), options, .bytes = g_bytes_ref(bytes), .offered = g_ptr_array_new(),
                     .unsupported = g_ptr_array_new()};
    if (!open_any(input, diag))
        return NULL;
    g_ptr_array_add(input->offered, NULL);
    g_ptr_array_add(input->unsupported, NULL);
    if (input->members.count || input_unsupported(input)[0])
        return g_steal_pointer(&input);
    g_autofree char *offered = g_strjoinv(", ", (char **)input->offered->pdata);
    diag_fail(diag, (Span){path}, "the file has no code for --mcpu %s, only for %s", options->mcpu, offered);
    return NULL;
}

Input *input_open(const char *path, const ReadOptions *options, Diag *diag) {
    g_autoptr(GBytes) bytes = file_read(path, diag);
    return bytes ? input_from_bytes(path, bytes, options, diag) : NULL;
}

void input_close(Input *input) {
    if (!input)
        return;
    g_free(input->path);
    g_free(input->text);
    g_bytes_unref(input->bytes);
    g_ptr_array_unref(input->offered);
    g_ptr_array_unref(input->unsupported);
    ARRAY_FREE(&input->members);
    g_free(input);
}

size_t input_count(const Input *input) {
    return input->members.count;
}

uint64_t input_size(const Input *input, size_t index) {
    return input->kind == INPUT_BUNDLES ? input->members.items[index].entry.size : g_bytes_get_size(input->bytes);
}

const char *const *input_unsupported(const Input *input) {
    return (const char *const *)input->unsupported->pdata;
}

static Program *read_bundled(const Input *input, const Member *member, Diag *diag) {
    g_autoptr(GBytes) bytes = bundle_extract(input->path, input->bytes, &member->entry, diag);
    if (!bytes || !check_not_other_kind(input->path, bytes, diag))
        return NULL;
    return code_object_read(input->path, bytes, &member->target, 0, diag);
}

Program *input_read(const Input *input, size_t index, Diag *diag) {
    const Member *member = &input->members.items[index];
    switch (input->kind) {
    case INPUT_CODE_OBJECT: return code_object_read(input->path, input->bytes, &member->target, 0, diag);
    case INPUT_BUNDLES: return read_bundled(input, member, diag);
    case INPUT_MIR: return mir_read(input->path, input->text, &member->target, diag);
    default: return assembly_read(input->path, input->text, &member->target, input->options, diag);
    }
}

Program *input_only_program(const Input *input, Diag *diag) {
    const char *path = input->path;
    if (input_count(input) == 1)
        return input_read(input, 0, diag);
    g_autofree char *names =
        g_strjoinv(", ", (char **)(input_count(input) ? input->offered : input->unsupported)->pdata);
    if (input_count(input))
        diag_fail(diag, (Span){path}, "the file holds %zu programs (for %s): pick one with --mcpu", input_count(input),
                  names);
    else
        diag_fail(diag, (Span){path}, "the file has code only for %s, which gcnsim does not support", names);
    return NULL;
}
