#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "base/files.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

static const char *const entry_ids[] = {"host-x86_64-unknown-linux-gnu", "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+",
                                        "hipv4-amdgcn-amd-amdhsa--gfx1030", "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-",
                                        "hip-amdgcn-amd-amdhsa-gfx906"};

/* A version of 0 is not compressed. */
static const struct { uint16_t version, is_zstd; } forms[] = {{0}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {3, 0}, {3, 1}};

static void append_number(GByteArray *out, uint64_t number, size_t size) {
    g_byte_array_append(out, (const uint8_t *)&number, size);
}

static void append_text(GByteArray *out, const char *text) {
    g_byte_array_append(out, (const uint8_t *)text, strlen(text));
}

/* Every entry but the host's is the same object, at an odd offset. */
static GByteArray *plain_bundle(void) {
    enum { OBJECT_OFFSET = 501 };
    g_autoptr(GBytes) object =
        llvm_output("llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx90a -filetype=obj", "inside: s_endpgm");
    GByteArray *bundle = g_byte_array_new();
    append_text(bundle, "__CLANG_OFFLOAD_BUNDLE__");
    append_number(bundle, G_N_ELEMENTS(entry_ids), 8);
    for (size_t i = 0; i < G_N_ELEMENTS(entry_ids); i++) {
        append_number(bundle, OBJECT_OFFSET, 8);
        append_number(bundle, i ? g_bytes_get_size(object) : 0, 8);
        append_number(bundle, strlen(entry_ids[i]), 8);
        append_text(bundle, entry_ids[i]);
    }
    while (bundle->len < OBJECT_OFFSET)
        append_number(bundle, 0, 1);
    return g_byte_array_append(bundle, g_bytes_get_data(object, NULL), g_bytes_get_size(object));
}

static GBytes *build_bundle(int form) {
    g_autoptr(GByteArray) plain = plain_bundle();
    if (!forms[form].version)
        return g_bytes_new(plain->data, plain->len);
    uint8_t packed[4096];
    uLongf size = sizeof packed;
    if (forms[form].is_zstd)
        size = ZSTD_compress(packed, size, plain->data, plain->len, 1);
    else
        compress(packed, &size, plain->data, plain->len);
    const size_t width = forms[form].version == 3 ? 8 : 4;
    GByteArray *bundle = g_byte_array_new();
    append_text(bundle, "CCOB");
    append_number(bundle, forms[form].version, 2);
    append_number(bundle, forms[form].is_zstd, 2);
    if (forms[form].version > 1)
        append_number(bundle, 16 + 2 * width + size, width);
    append_number(bundle, plain->len, width);
    append_number(bundle, 0, 8);
    return g_byte_array_free_to_bytes(g_byte_array_append(bundle, packed, size));
}

/* A host object that holds the bundle twice, as if two files had been linked. */
static GBytes *build_host(int form) {
    Diag diag;
    g_autoptr(GBytes) bundle = build_bundle(form);
    const char *path = scratch_path("bundle");
    ck_assert(file_write(path, g_bytes_get_data(bundle, NULL), g_bytes_get_size(bundle), &diag));
    g_autofree char *text =
        g_strdup_printf(".section .hip_fatbin,\"a\"\n.rept 2\n.incbin \"%s\"\n.p2align 12\n.endr\n", path);
    return llvm_output("llvm-mc -triple=x86_64-linux-gnu -filetype=obj", text);
}

static void assert_targets(GBytes *file, const char *mcpu, const char *expected) {
    Diag diag;
    const ReadOptions options = {mcpu};
    g_autoptr(Input) input = input_from_bytes("lib.so", file, &options, &diag);
    ck_assert_msg(input, "%s", diag.text);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < input_count(input); i++) {
        g_autoptr(Program) program = input_read(input, i, &diag);
        ck_assert_msg(program, "%s", diag.text);
        ck_assert_str_eq(program->functions.items[0].name, "inside");
        g_string_append_printf(found, " %s", target_name(&program->target));
    }
    for (const char *const *name = input_unsupported(input); *name; name++)
        g_string_append_printf(found, " (%s)", *name);
    ck_assert_str_eq(found->str + 1, expected);
}

START_TEST(every_form_of_bundle_is_found_in_a_host_file) {
    g_autoptr(GBytes) host = build_host(_i);
    assert_targets(host, NULL, "gfx90a:xnack+ gfx90a:xnack- gfx906 gfx90a:xnack+ gfx90a:xnack- gfx906 (gfx1030)");
}
END_TEST

START_TEST(archives_are_searched) {
    g_autoptr(GBytes) host = build_host(0);
    g_autofree char *header = g_strdup_printf("!<arch>\n%-48s%-10zu`\nodd\n%-48s%-10zu`\n", "notes/", strlen("odd"),
                                              "a.o/", g_bytes_get_size(host));
    GByteArray *archive = g_byte_array_new();
    append_text(archive, header);
    g_autoptr(GBytes) file =
        g_byte_array_free_to_bytes(g_byte_array_append(archive, g_bytes_get_data(host, NULL), g_bytes_get_size(host)));
    assert_targets(file, "gfx906", "gfx906 gfx906");
}
END_TEST

START_TEST(mcpu_picks_among_the_targets) {
    Diag diag;
    g_autoptr(GBytes) bundle = build_bundle(0);
    assert_targets(bundle, "gfx90a", "gfx90a:xnack+ gfx90a:xnack-");
    assert_targets(bundle, "gfx90a:xnack-", "gfx90a:xnack-");
    ck_assert_ptr_null(input_from_bytes("lib.so", bundle, &(ReadOptions){"gfx942"}, &diag));
    ck_assert_msg(strstr(diag.text, "only for gfx90a:xnack+, gfx1030, gfx90a:xnack-, gfx906"), "%s", diag.text);
}
END_TEST

START_TEST(a_cut_bundle_is_refused) {
    g_autoptr(GBytes) whole = build_bundle(_i);
    for (size_t size = 24; size < g_bytes_get_size(whole); size++) {
        Diag diag;
        g_autoptr(GBytes) bytes = g_bytes_new(g_bytes_get_data(whole, NULL), size);
        ck_assert_ptr_null(input_from_bytes("cut", bytes, &(ReadOptions){0}, &diag));
        ck_assert_msg(strstr(diag.text, "cut short"), "%s", diag.text);
    }
}
END_TEST

START_TEST(a_host_file_without_bundles_says_so) {
    Diag diag;
    g_autoptr(GBytes) host = llvm_output("llvm-mc -triple=x86_64-linux-gnu -filetype=obj", "ret");
    ck_assert_ptr_null(input_from_bytes("a.o", host, &(ReadOptions){0}, &diag));
    ck_assert_msg(strstr(diag.text, "holds no AMDGPU code"), "%s", diag.text);
}
END_TEST

TEST_SUITE(bundle) {
    tcase_add_loop_test(tests, every_form_of_bundle_is_found_in_a_host_file, 0, G_N_ELEMENTS(forms));
    tcase_add_test(tests, archives_are_searched);
    tcase_add_test(tests, mcpu_picks_among_the_targets);
    tcase_add_loop_test(tests, a_cut_bundle_is_refused, 0, G_N_ELEMENTS(forms));
    tcase_add_test(tests, a_host_file_without_bundles_says_so);
}
