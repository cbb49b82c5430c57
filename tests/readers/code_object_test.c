#include <string.h>

#include "base/files.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

enum { RELOCATABLE, LINKED, FORM_COUNT };

static GBytes *build_sample(int form) {
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(source_path("tests/readers/files/kernels.s"), &text, NULL, NULL));
    g_autoptr(GBytes) object =
        llvm_output("llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+xnack -filetype=obj", text);
    if (form == RELOCATABLE)
        return g_steal_pointer(&object);
    Diag diag;
    const char *path = scratch_path("kernels.o");
    ck_assert(file_write(path, g_bytes_get_data(object, NULL), g_bytes_get_size(object), &diag));
    g_autofree char *command = g_strdup_printf("ld.lld -shared '%s' -o -", path);
    return llvm_output(command, "");
}

static Program *read_sample(int form, const char *mcpu, Diag *diag) {
    g_autoptr(GBytes) bytes = build_sample(form);
    return program_from_bytes("kernels.co", bytes, &(ReadOptions){mcpu}, diag);
}

static uint64_t number_at(const Program *program, uint64_t address, size_t size) {
    uint64_t number = 0;
    ck_assert_ptr_nonnull(program_bytes(program, address, size));
    memcpy(&number, program_bytes(program, address, size), size);
    return number;
}

static uint64_t address_of(const Program *program, const char *name) {
    for (size_t i = 0; i < program->labels.count; i++)
        if (strcmp(program->labels.items[i].name, name) == 0)
            return program->labels.items[i].address;
    ck_abort_msg("no label %s", name);
}

/* What s_getpc_b64 at `address`, and the two additions after it, come to. */
static uint64_t computed_address(const Program *program, uint64_t address) {
    return address + 4 + (number_at(program, address + 8, 4) | number_at(program, address + 16, 4) << 32);
}

START_TEST(references_reach_their_symbols) {
    Diag diag;
    g_autoptr(Program) program = read_sample(_i, NULL, &diag);
    const uint64_t code = address_of(program, "scale"), table = address_of(program, "table");
    const uint64_t counter = IMAGE_ADDRESS + address_of(program, "counter");
    ck_assert_uint_eq(computed_address(program, code), table);
    ck_assert_uint_eq(number_at(program, computed_address(program, code + 20), 8), counter);
    ck_assert_uint_eq(number_at(program, table, 8), IMAGE_ADDRESS + address_of(program, "helper") + 4);
    ck_assert_uint_eq(number_at(program, table + 8, 8), counter);
    ck_assert_uint_eq(program->unresolved.count, 0);
}
END_TEST

START_TEST(the_descriptor_and_metadata_describe_the_kernel) {
    Diag diag;
    g_autoptr(Program) program = read_sample(_i, NULL, &diag);
    ck_assert_str_eq(target_name(&program->target), "gfx90a:xnack+");
    ck_assert_uint_eq(program->functions.count, 2);
    ck_assert_str_eq(program->functions.items[0].name, "scale");
    ck_assert_uint_eq(program->functions.items[0].size, 44);
    const Kernel *kernel = program->functions.items[0].kernel;
    ck_assert(kernel->lds_bytes == 512 && kernel->scratch_bytes == 48 && kernel->kernarg_bytes == 20);
    ck_assert(kernel->sgpr_count == 32 && kernel->vgpr_count == 12 && kernel->agpr_count == 28);
    ck_assert(kernel->required_workgroup[1] == 2 && kernel->max_workgroup == 128);
    ck_assert_uint_eq(kernel->arguments.count, 3);
    ck_assert_str_eq(kernel->arguments.items[0].type_name, "float*");
    ck_assert_ptr_null(kernel->arguments.items[1].name);
    ck_assert_str_eq(kernel->arguments.items[2].kind, "hidden_block_count_x");
    ck_assert_uint_eq(kernel->arguments.items[2].offset, 16);
}
END_TEST

START_TEST(debug_information_gives_source_lines) {
    Diag diag;
    g_autoptr(Program) program = read_sample(_i, NULL, &diag);
    const uint64_t code = address_of(program, "scale");
    ck_assert_uint_eq(program_line(program, code), 0);
    ck_assert_uint_eq(program_source_line(program, code + 12)->line, 7);
    ck_assert_uint_eq(program_source_line(program, code + 20)->line, 9);
    ck_assert_str_eq(program_source_line(program, code)->file, "/src/scale.cl");
}
END_TEST

START_TEST(version_2_has_the_same_facts_elsewhere) {
    Diag diag;
    g_autoptr(Program) program =
        program_from_file(source_path("tests/readers/files/version_2.s"), &(ReadOptions){0}, &diag);
    ck_assert_msg(program, "%s", diag.text);
    ck_assert(program->code_object_version == 2 && program->functions.count == 1);
    ck_assert_uint_eq(program->functions.items[0].address, 256);
    const Kernel *kernel = program->functions.items[0].kernel;
    ck_assert(kernel->lds_bytes == 1024 && kernel->scratch_bytes == 32 && kernel->kernarg_bytes == 24);
    ck_assert(kernel->code_properties == 0x89 && kernel->dynamic_stack && kernel->sgpr_count == 16 &&
              kernel->vgpr_count == 8);
    ck_assert(kernel->required_workgroup[2] == 2 && kernel->max_workgroup == 256);
    ck_assert(kernel->arguments.items[1].offset == 8 && kernel->arguments.items[1].pointee_align == 16);
    ck_assert_str_eq(kernel->arguments.items[2].kind, "hidden_global_offset_x");
}
END_TEST

START_TEST(machine_code_is_not_read_as_another_family) {
    Diag diag;
    ck_assert_ptr_null(read_sample(RELOCATABLE, "gfx906", &diag));
    ck_assert_msg(strstr(diag.text, "no code for --mcpu gfx906, only for gfx90a:xnack+"), "%s", diag.text);
}
END_TEST

START_TEST(every_cut_is_refused) {
    g_autoptr(GBytes) whole = build_sample(_i);
    for (size_t size = 4; size < g_bytes_get_size(whole); size++) {
        Diag diag;
        g_autoptr(GBytes) bytes = g_bytes_new(g_bytes_get_data(whole, NULL), size);
        ck_assert_ptr_null(program_from_bytes("cut.co", bytes, &(ReadOptions){0}, &diag));
        ck_assert_msg(g_str_has_prefix(diag.text, "cut.co: error: the ELF file is cut short"), "%s", diag.text);
    }
}
END_TEST

START_TEST(damage_gives_an_error_or_a_sound_program) {
    g_autoptr(GBytes) whole = build_sample(_i);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const size_t size = g_bytes_get_size(whole);
    for (int round = 0; round < 3000; round++) {
        uint8_t *data = g_memdup2(g_bytes_get_data(whole, NULL), size);
        for (int change = 0; change < 4; change++)
            data[g_rand_int_range(random, 4, size)] = g_rand_int(random);
        Diag diag;
        g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
        g_autoptr(Program) program = program_from_bytes("bad.co", bytes, &(ReadOptions){0}, &diag);
        ck_assert(program || g_str_has_prefix(diag.text, "bad.co: error: "));
        for (size_t i = 0; program && i < program->functions.count; i++) {
            const Function *function = &program->functions.items[i];
            ck_assert_ptr_nonnull(program_bytes(program, function->address, function->size));
            ck_assert_ptr_eq(program_function_at(program, function->address), function);
        }
    }
}
END_TEST

TEST_SUITE(code_object) {
    tcase_add_loop_test(tests, references_reach_their_symbols, 0, FORM_COUNT);
    tcase_add_loop_test(tests, the_descriptor_and_metadata_describe_the_kernel, 0, FORM_COUNT);
    tcase_add_loop_test(tests, debug_information_gives_source_lines, 0, FORM_COUNT);
    tcase_add_test(tests, version_2_has_the_same_facts_elsewhere);
    tcase_add_test(tests, machine_code_is_not_read_as_another_family);
    tcase_add_loop_test(tests, every_cut_is_refused, 0, FORM_COUNT);
    tcase_add_loop_test(tests, damage_gives_an_error_or_a_sound_program, 0, FORM_COUNT);
}
