#include "tests/support/interpret.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/interpreter/image.h"
#include "analysis/kernel.h"

typedef struct supplied {
    lf_memory_source source;
    const test_launch *launch;
    uint64_t *starts; /* by buffer */
    atomic_bool *strayed;
} supplied;

/* NULL outside the buffers. */
static uint8_t *place_of(const supplied *memory, uint64_t address, size_t bytes)
{
    for (size_t i = 0; i < memory->launch->buffer_count; i++) {
        const test_buffer *buffer = &memory->launch->buffers[i];
        if (address >= memory->starts[i] && address - memory->starts[i] + bytes <= buffer->size)
            return (uint8_t *)buffer->data + (address - memory->starts[i]);
    }
    /* The interpreter checks the bounds of variables itself. */
    if (lf_region_of(address) < LF_FIRST_VARIABLE_REGION || lf_region_of(address) >= LF_FIRST_LOADED_REGION)
        *memory->strayed = true;
    return NULL;
}

static void read_buffers(const lf_memory_source *source, const lf_lanes *addresses, uint32_t lanes, int32_t bytes,
                         lf_content content, lf_lanes *values)
{
    (void)content;
    FOR_EACH_LANE(lane, lanes) {
        const uint8_t *place = place_of((const supplied *)source, lf_lane(addresses, lane), (size_t)bytes);
        uint64_t value = 0;
        if (place)
            memcpy(&value, place, (size_t)bytes);
        lf_set_lane(values, lane, value);
    }
}

static void write_back(lf_arena *arena, const supplied *memory, const lf_memory_image *image)
{
    const lf_list pages = lf_sorted_pages(arena, image);
    for (size_t i = 0; i < pages.count; i++) {
        const lf_page *page = pages.items[i];
        for (size_t offset = 0; page->bytes && offset < LF_PAGE_BYTES; offset++) {
            uint8_t *place = lf_page_bit(page->written, offset) ? place_of(memory, page->address + offset, 1) : NULL;
            if (place)
                *place = page->bytes[offset];
        }
    }
}

static uint64_t start_of(const lf_executable *executable, const test_buffer *buffer)
{
    const lf_ptx_program *program = &executable->flow->program;
    for (int32_t i = 0; buffer->variable && i < program->variable_count; i++)
        if (lf_token_is(program->variables[i]->declared.name, buffer->variable))
            return executable->addresses[i];
    return (uintptr_t)buffer->data;
}

static const lf_prepared *prepare(lf_arena *arena, const test_launch *launch, lf_error *error)
{
    const lf_ptx *ptx = NULL;
    if (lf_ptx_parse("test.ptx", launch->ptx, strlen(launch->ptx), &ptx, error) != LF_OK || !lf_arena_own(arena, ptx))
        return NULL;
    const char *prefix =
        launch->kernel ? lf_arena_printf(arena, "_Z%zu%s", strlen(launch->kernel), launch->kernel) : "";
    lf_code_options options = LF_CODE_OPTIONS_INIT;
    options.block = launch->block;
    const lf_prepared *kernel = NULL;
    for (size_t i = 0; i < lf_ptx_kernel_count(ptx); i++)
        if (strncmp(lf_ptx_kernel_symbol(ptx, i), prefix, strlen(prefix)) == 0)
            return lf_prepare_kernel(arena, ptx, i, &options, &kernel, error) == LF_OK ? kernel : NULL;
    snprintf(error->message, sizeof error->message, "there is no such kernel");
    return NULL;
}

static lf_parameters pack(lf_arena *arena, const lf_prepared *kernel, const void *const *arguments)
{
    const lf_parameters parameters = lf_new_parameters(arena, &kernel->executable);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        for (int64_t offset = 0; offset < kernel->flow.program.variables[i]->declared.bytes; offset++)
            lf_set_parameter(&kernel->executable, parameters, (int64_t)i, offset, 1,
                             ((const uint8_t *)arguments[i])[offset]);
    return parameters;
}

static const lf_executable *choose_forms(lf_arena *arena, const lf_executable *prepared, bool scalar,
                                         int32_t *vector_steps)
{
    lf_executable *executable = lf_arena_copy(arena, prepared, sizeof *prepared);
    lf_warp_step *steps = lf_arena_copy(arena, prepared->steps, (size_t)prepared->step_count * sizeof *steps);
    if (!executable || !steps)
        abort();
    for (int32_t i = 0; i < prepared->step_count; i++) {
        steps[i].vector_op = scalar ? 0 : steps[i].vector_op;
        *vector_steps += steps[i].vector_op != 0;
    }
    executable->steps = steps;
    return executable;
}

static void describe(test_outcome *outcome, bool strayed)
{
    const lf_execution *run = outcome->run;
    const lf_ptx_instruction *const *code = outcome->program->instructions;
    const lf_ptx_instruction *at =
        run->fault.stop && run->fault.instruction >= 0 ? code[run->fault.instruction] : code[0];
    if (run->fault.stop)
        snprintf(outcome->trouble, sizeof outcome->trouble, "stop %d at %.*s in line %d", (int)run->fault.stop,
                 (int)at->name.length, at->name.text ? at->name.text : "", (int)at->ptx_line);
    else if (strayed)
        snprintf(outcome->trouble, sizeof outcome->trouble, "an access outside the buffers");
    else if (run->race_count > 0)
        snprintf(outcome->trouble, sizeof outcome->trouble, "a race of lines %d and %d",
                 (int)code[run->races[0].instructions[0]]->ptx_line,
                 (int)code[run->races[0].instructions[1]]->ptx_line);
}

const test_outcome *test_interpret(const test_launch *launch)
{
    test_outcome *outcome = lf_arena_new_root(sizeof *outcome);
    if (!outcome)
        abort();
    lf_arena *arena = lf_arena_of(outcome);
    lf_error error = {0};
    const lf_prepared *kernel = prepare(arena, launch, &error);
    if (!kernel) {
        snprintf(outcome->trouble, sizeof outcome->trouble, "%.500s", error.message);
        return outcome;
    }
    atomic_bool strayed = false;
    const supplied memory = {
        {.read = read_buffers}, launch, lf_arena_alloc(arena, launch->buffer_count, sizeof(uint64_t)), &strayed};
    for (size_t i = 0; i < launch->buffer_count; i++)
        memory.starts[i] = start_of(&kernel->executable, &launch->buffers[i]);
    const lf_run_request request = {
        .executable = choose_forms(arena, &kernel->executable, launch->scalar, &outcome->vector_steps),
        .grid = launch->grid,
        .block = launch->block,
        .boxes = &(lf_box){{0, 0, 0}, launch->grid},
        .box_count = 1,
        .dynamic_smem = launch->dynamic_smem,
        .parameters = pack(arena, kernel, launch->arguments),
        .source = &memory.source,
        .undefined = 0xa5,
        .backwards = launch->backwards,
        .budget = launch->budget ? launch->budget : LF_MAX_BUDGET,
        .memory = launch->memory ? launch->memory : 256 << 20,
        .workers = (int32_t)lf_max(launch->workers, 1)};
    outcome->program = &kernel->flow.program;
    outcome->run = lf_arena_own(arena, lf_execute(&request));
    if (!outcome->run)
        abort();
    write_back(arena, &memory, outcome->run->image);
    describe(outcome, strayed);
    return outcome;
}
