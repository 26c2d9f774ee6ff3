#include "readers/profiles/traces/rocprofiler.h"

#include "launchfit/duration.h"
#include "readers/profiles/activities.h"

int64_t lf_rocprof_read_handle(lf_json_reader *json)
{
    static const lf_json_key KEYS[] = {LF_JSON_KEY("handle"), {0}};
    int64_t handle = LF_UNKNOWN;
    if (lf_json_enter_object(json))
        while (lf_json_member(json, KEYS) != LF_JSON_END)
            handle = lf_json_read_count(json);
    return handle;
}

lf_rocprof_agent lf_rocprof_read_agent(lf_json_reader *json, lf_arena *arena)
{
    enum {
        ID,
        NODE,
        CUS,
        ARCH,
        PRODUCT
    };
    static const lf_json_key KEYS[] = {
        [ID] = LF_JSON_KEY("id"),     [NODE] = LF_JSON_KEY("logical_node_id"), [CUS] = LF_JSON_KEY("cu_count"),
        [ARCH] = LF_JSON_KEY("name"), [PRODUCT] = LF_JSON_KEY("product_name"), {0},
    };
    lf_rocprof_agent agent = {LF_UNKNOWN, LF_UNKNOWN, NULL, NULL, LF_UNKNOWN};
    if (!lf_json_enter_object(json))
        return agent;
    for (int key; (key = lf_json_member(json, KEYS)) != LF_JSON_END;) {
        if (key == ID)
            agent.id = lf_rocprof_read_handle(json);
        else if (key == NODE || key == CUS)
            *(key == NODE ? &agent.node : &agent.cus) = lf_json_read_count(json);
        else
            *(key == ARCH ? &agent.arch : &agent.product) = lf_json_read_copy(json, arena);
    }
    return agent;
}

static void remember(lf_rocprof_process *process, lf_map *map, int64_t id, const void *value, size_t size)
{
    if (lf_known(id))
        lf_map_put(process->scratch, map, &id, sizeof id, lf_arena_copy(process->scratch, value, size));
}

void lf_rocprof_add_agent(lf_rocprof_process *process, const lf_rocprof_agent *agent)
{
    /* The CPUs are agents too. */
    if (!agent->arch || !lf_after_prefix(agent->arch, "gfx"))
        return;
    remember(process, &process->agents, agent->id, agent, sizeof *agent);
    const lf_device_hint hint = {sizeof hint, agent->product, agent->arch, agent->cus > 0 ? agent->cus : LF_UNKNOWN,
                                 "the file's list of agents"};
    lf_profile_add_device(process->profile, lf_or(agent->node, agent->id), &hint);
}

void lf_rocprof_add_symbol(lf_rocprof_process *process, const lf_rocprof_symbol *symbol)
{
    if (symbol->name)
        remember(process, &process->symbols, symbol->id, symbol, sizeof *symbol);
}

static void take_resources(lf_profile_row *row, const lf_rocprof_symbol *symbol, int64_t lds)
{
    /* A descriptor allots a granule at least, so 0 means that it was not read. */
    if (symbol->arch_vgprs > 0 || symbol->accum_vgprs > 0) {
        row->kernel.regs = symbol->arch_vgprs;
        row->kernel.agprs = symbol->accum_vgprs;
        row->kernel.sgprs = symbol->sgprs;
        row->registers_padded = true;
    }
    row->smem_combined = lf_known(lds) && (!lf_known(symbol->static_lds) || lds < symbol->static_lds);
    row->launch.dynamic_smem = lds;
    if (row->smem_combined)
        return;
    row->kernel.static_smem = symbol->static_lds;
    if (lf_known(lds))
        row->launch.dynamic_smem -= symbol->static_lds;
}

lf_status lf_rocprof_add_dispatch(lf_rocprof_process *process, const lf_rocprof_dispatch *dispatch, lf_error *error)
{
    const lf_rocprof_agent *agent = lf_map_get(&process->agents, &dispatch->agent_id, sizeof dispatch->agent_id);
    const lf_rocprof_symbol *symbol = lf_map_get(&process->symbols, &dispatch->kernel_id, sizeof dispatch->kernel_id);
    if (!symbol) {
        lf_profile_skip(process->profile, dispatch->line, "a dispatch's kernel is not among the symbols");
        return LF_OK;
    }
    lf_profile_row row = LF_PROFILE_ROW_INIT;
    row.name = symbol->name;
    row.line = dispatch->line;
    row.device_id = agent ? lf_or(agent->node, agent->id) : LF_UNKNOWN;
    take_resources(&row, symbol, dispatch->lds);
    row.launch.block = dispatch->group;
    row.launch.grid = lf_covering_grid(dispatch->work_items, dispatch->group);
    row.launch.stream = dispatch->queue;
    row.launch.start_ns = dispatch->start_ns;
    row.launch.duration_ns = dispatch->duration_ns;
    return lf_profile_add(process->profile, &row, NULL, error);
}

lf_status lf_rocprof_add_copy(lf_rocprof_process *process, const lf_rocprof_copy *copy, lf_error *error)
{
    const lf_rocprof_agent *from = lf_map_get(&process->agents, &copy->from_agent, sizeof copy->from_agent);
    const lf_rocprof_agent *to = lf_map_get(&process->agents, &copy->to_agent, sizeof copy->to_agent);
    const lf_rocprof_agent *gpu = to ? to : from;
    if (!gpu)
        return LF_OK;
    const lf_profile_row row = lf_timed_row(lf_or(gpu->node, gpu->id), copy->start_ns, copy->duration_ns);
    const lf_copy_kind kind = !from ? LF_COPY_TO_DEVICE : to ? LF_COPY_ON_DEVICES : LF_COPY_TO_HOST;
    return lf_profile_add_copy(process->profile, kind, &row, error);
}
