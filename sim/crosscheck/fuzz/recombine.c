/* Two instructions are made to share a register, and are put at some distance in some shape of control flow. */
#include "sim/crosscheck/fuzz/recombine.h"

/* P and C are the producer and the consumer, B is perhaps a bystander, and - is a gap. A digit starts a block;
 * ? and > before one are a conditional branch and a jump to it. A full stop ends the program. */
static const char *const shapes[] = {
    "P-B-C",
    "PB-C",
    "P-?2 1-B 2-C",             /* one arm */
    "P?2 1-B>3 2- 3-C",         /* two arms */
    "?2 1P->3 2B- 3-C",         /* the producer in the first arm */
    "?2 1B->3 2P- 3-C",         /* or in the second */
    "P?3 1- 2-C. 3-B>2",        /* an arm out of line */
    "1-C-BP-?1 2",              /* over a back edge */
    "1C?3 2-B 3P-?5 4- 5-?1 6", /* a loop with arms */
};

/* Every release from 11 on reads these. */
static const char *const meta_instructions[] = {
    "KILL undef $sgpr90",    "$sgpr90 = IMPLICIT_DEF", "WAVE_BARRIER",
    "SI_MASKED_UNREACHABLE", "INLINEASM &\"\", 1",     "CFI_INSTRUCTION undefined $sgpr90",
};

enum {
    SCALAR_ROOM = 88, /* below the registers of the fillers */
    VECTOR_ROOM = 128,
    SHORT_GAP = 3,
    LONG_GAP = 20,    /* the longest rule */
    NOP_STATES = 8,   /* what one nop gives on every target */
    MOST_FILLERS = 2, /* in a gap, besides nops */
    LONGEST_RUN = 7,  /* more than LLVM remembers of a clause */
    MOST_ATTEMPTS = 20,
};

typedef struct Actor {
    const Template *template;
    Reg firsts[MOST_CLUSTERS];
    const Cluster *shared; /* with an actor that was placed before it, or NULL */
} Actor;

typedef struct Maker {
    const Pool *pool;
    GRand *random;
    GStringChunk *strings;
    Sample *sample;
    const CompanyList *file; /* that most of the instructions come from */
    Actor producer, consumer;
    unsigned gaps_percent, meta_percent; /* how many gaps have wait states, and how many a meta instruction */
} Maker;

static unsigned below(const Maker *maker, size_t limit) {
    return g_rand_int_range(maker->random, 0, (int)limit);
}

static bool chance(const Maker *maker, unsigned percent) {
    return below(maker, 100) < percent;
}

static const Template *template_of_file(const Maker *maker, const CompanyList *file) {
    const Company *company = &file->items[below(maker, file->count)];
    return &maker->pool->templates.items[company->items[below(maker, company->count)]];
}

static const Template *any_template(const Maker *maker) {
    if (chance(maker, 50))
        return template_of_file(maker, maker->file);
    return &maker->pool->templates.items[below(maker, maker->pool->templates.count)];
}

static const Template *template_like(const Maker *maker, const Template *model) {
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        const Template *template = any_template(maker);
        if (template->info->unit == model->info->unit && template->info->flags == model->info->flags)
            return template;
    }
    return model;
}

static bool try_to_place(Actor *actor, unsigned index, int first) {
    const Template *template = actor->template;
    const Cluster *cluster = &template->clusters[index];
    const int file = register_file(cluster->first);
    first -= ((first - cluster->first) % cluster->alignment + cluster->alignment) % cluster->alignment;
    if (first < file || first + cluster->count > file + (file == REG_S0 ? SCALAR_ROOM : VECTOR_ROOM))
        return false;
    for (unsigned i = 0; i < template->cluster_count; i++)
        if (i != index && first < actor->firsts[i] + template->clusters[i].count &&
            actor->firsts[i] < first + cluster->count)
            return false;
    actor->firsts[index] = first;
    return true;
}

/* A cluster for which no room is found stays where the seed had it, so that an actor is valid at every step. */
static Actor cast(const Maker *maker, const Template *template) {
    Actor actor = {template};
    for (unsigned i = 0; i < template->cluster_count; i++)
        actor.firsts[i] = template->clusters[i].first;
    for (unsigned i = 0; i < template->cluster_count; i++)
        for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++)
            if (try_to_place(&actor, i, register_file(actor.firsts[i]) + below(maker, VECTOR_ROOM)))
                break;
    return actor;
}

/* Results are likelier than sources. */
static unsigned any_cluster(const Maker *maker, const Template *template) {
    const unsigned first = below(maker, template->cluster_count), second = below(maker, template->cluster_count);
    return template->clusters[first].written ? first : second;
}

/* Moves a cluster of `actor` onto one of `other`, exactly or in part: onto the one that `other` shares already, if any.
 * Two that are only read are seldom of interest. */
static void connect_to(const Maker *maker, Actor *actor, const Actor *other) {
    if (!actor->template->cluster_count || !other->template->cluster_count)
        return;
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS && !actor->shared; attempt++) {
        const unsigned own = any_cluster(maker, actor->template);
        const Cluster *mover = &actor->template->clusters[own];
        const Cluster *goal = other->shared ?: &other->template->clusters[any_cluster(maker, other->template)];
        if (register_file(mover->first) != register_file(goal->first) || !(mover->written || goal->written))
            continue;
        const int shift = chance(maker, 50) ? 0 : (int)below(maker, mover->count + goal->count - 1) - mover->count + 1;
        if (try_to_place(actor, own, other->firsts[goal - other->template->clusters] + shift))
            actor->shared = mover;
    }
}

/* The shapes and the limits above keep the lines few enough. */
static void add(const Maker *maker, SampleLine line) {
    g_assert(maker->sample->count < MOST_SAMPLE_LINES);
    maker->sample->lines[maker->sample->count++] = line;
}

static void add_actor(const Maker *maker, const Actor *actor) {
    g_autofree char *text = template_print(actor->template, actor->firsts);
    add(maker, (SampleLine){LINE_ACTOR, .text = g_string_chunk_insert(maker->strings, text)});
}

static void add_gap(const Maker *maker) {
    unsigned states =
        chance(maker, maker->gaps_percent) ? 1 + below(maker, chance(maker, 60) ? SHORT_GAP : LONG_GAP) : 0;
    if (chance(maker, maker->meta_percent))
        add(maker, (SampleLine){LINE_META, .text = meta_instructions[below(maker, G_N_ELEMENTS(meta_instructions))]});
    for (unsigned fillers = below(maker, MOST_FILLERS + 1); fillers && states; fillers--, states--)
        add(maker, (SampleLine){LINE_FILLER});
    for (; states; states -= MIN(states, NOP_STATES))
        add(maker, (SampleLine){LINE_NOP, MIN(states, NOP_STATES) - 1});
}

/* One instruction that competes with the producer, or a run of unrelated ones of its kind. */
static void add_bystanders(const Maker *maker) {
    if (chance(maker, 45)) {
        Actor rival =
            cast(maker, chance(maker, 70) ? template_like(maker, maker->producer.template) : any_template(maker));
        connect_to(maker, &rival, chance(maker, 70) ? &maker->consumer : &maker->producer);
        add_actor(maker, &rival);
    } else if (chance(maker, 15)) {
        for (unsigned count = 1 + below(maker, LONGEST_RUN); count; count--) {
            const Actor twin = cast(maker, maker->producer.template);
            add_actor(maker, &twin);
        }
    }
}

static void cast_leads(Maker *maker) {
    const Template *first, *second;
    if (chance(maker, 50)) {
        const Company *company = &maker->file->items[below(maker, maker->file->count)];
        const unsigned position = below(maker, MAX(company->count - 1, 1)), distance = 1 + below(maker, 2);
        first = &maker->pool->templates.items[company->items[position]];
        second = &maker->pool->templates.items[company->items[MIN(position + distance, company->count - 1)]];
    } else {
        first = any_template(maker);
        second = any_template(maker);
    }
    maker->producer = cast(maker, first);
    maker->consumer = cast(maker, second);
    connect_to(maker, &maker->consumer, &maker->producer);
}

static void add_shape(const Maker *maker, const char *shape) {
    for (; *shape; shape++) {
        switch (*shape) {
        case ' ': break;
        case 'P': add_actor(maker, &maker->producer); break;
        case 'C': add_actor(maker, &maker->consumer); break;
        case 'B': add_bystanders(maker); break;
        case '-': add_gap(maker); break;
        case '?': add(maker, (SampleLine){LINE_BRANCH, *++shape}); break;
        case '>': add(maker, (SampleLine){LINE_JUMP, *++shape}); break;
        case '.': add(maker, (SampleLine){LINE_END}); break;
        default: add(maker, (SampleLine){LINE_LABEL, *shape}); break;
        }
    }
}

void recombine(const Pool *pool, uint64_t seed, uint64_t number, unsigned attempt, GStringChunk *strings,
               Sample *sample) {
    const uint32_t words[] = {seed, seed >> 32, number, number >> 32, attempt};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(words, G_N_ELEMENTS(words));
    Maker maker = {pool, random, strings, sample};
    sample->count = 0;
    maker.file = &pool->files.items[below(&maker, pool->files.count)];
    maker.gaps_percent = below(&maker, 80);
    maker.meta_percent = chance(&maker, 25) ? 80 : 0;
    cast_leads(&maker);
    add_shape(&maker, shapes[below(&maker, G_N_ELEMENTS(shapes))]);
}
