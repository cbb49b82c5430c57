/* A small kernel generator that lets gcnsim place its nops, and then times the result. */
#include <gcnsim.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static GcnsimError error;

static void *must(void *result) {
    if (!result) {
        fprintf(stderr, "%s\n", error.text);
        exit(EXIT_FAILURE);
    }
    return result;
}

static GcnsimCode *generate(const char *padding) {
    char text[256];
    const int size = snprintf(text, sizeof text,
                              "global_store_dwordx4 v[0:1], v[2:5], off\n"
                              "%s\n"
                              "v_mov_b32 v2, 0\n"
                              "s_endpgm\n",
                              padding);
    return must(gcnsim_load_memory("generated.s", text, size, &(GcnsimOptions){.mcpu = "gfx906"}, &error));
}

int main(void) {
    GcnsimCode *draft = generate("");
    GcnsimReport *checked = must(gcnsim_check(draft, &error));
    const char *padding = "";
    const GcnsimFinding *finding;
    for (size_t i = 0; (finding = gcnsim_finding(checked, i)); i++) {
        printf("line %u: %s [%s]\n", finding->consumer.line, finding->message, finding->rule);
        if (finding->fix)
            padding = finding->fix;
    }

    GcnsimCode *repaired = generate(padding);
    GcnsimReport *ran = must(gcnsim_run(repaired, &error));
    const GcnsimStatus status = gcnsim_status(ran, false);
    printf("with `%s`: %s, %" PRIu64 " cycles\n", padding, status == GCNSIM_CLEAN ? "clean" : "not clean",
           gcnsim_cycles(ran));

    gcnsim_report_free(ran);
    gcnsim_report_free(checked);
    gcnsim_code_free(repaired);
    gcnsim_code_free(draft);
    return (int)status;
}
