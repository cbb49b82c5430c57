/* Makes the library's calls that the example does not, for install_test.py. */
#include <gcnsim.h>
#include <inttypes.h>
#include <stdio.h>

static void describe(const char *name, GcnsimReport *report, const GcnsimError *error) {
    if (!report) {
        puts(error->text);
        return;
    }
    printf("%s: status %d, %" PRIu64 " instructions", name, gcnsim_status(report, true), gcnsim_instructions(report));
    for (size_t i = 0; gcnsim_skipped(report, i); i++)
        printf(", skipped %s", gcnsim_skipped(report, i)->mcpu);
    for (size_t i = 0; gcnsim_buffer(report, i); i++)
        printf(", %s is %s", gcnsim_buffer(report, i)->name, gcnsim_buffer(report, i)->ok ? "right" : "wrong");
    for (size_t i = 0; gcnsim_finding(report, i); i++)
        printf(", %s cost %" PRIu64, gcnsim_finding(report, i)->rule, gcnsim_finding(report, i)->cycles_lost);
    putchar('\n');
    gcnsim_report_free(report);
}

int main(void) {
    GcnsimError error;
    const char *const files[] = {"absent.s", "idle.s", "rdna.s", NULL};
    for (const char *const *file = files; *file; file++) {
        GcnsimCode *code = gcnsim_load_file(*file, NULL, &error);
        GcnsimReport *report = code ? gcnsim_check(code, &error) : NULL;
        gcnsim_code_free(code);
        describe(*file, report, &error);
    }
    describe("launch.json", gcnsim_run_launch("launch.json", NULL, &error), &error);
    describe("slow.s", gcnsim_run_launch("slow.s", &(GcnsimOptions){.needless = true}, &error), &error);
    return gcnsim_load_file("absent.s", NULL, NULL) != NULL;
}
