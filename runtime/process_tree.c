/* Ending a program with all that it started. */
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/dry_run.h"
#include "support/map.h"

static int parent_of(int process)
{
    char text[512] = {0};
    snprintf(text, sizeof text, "/proc/%d/stat", process);
    const int descriptor = open(text, O_RDONLY | O_CLOEXEC);
    const bool got = descriptor >= 0 && read(descriptor, text, sizeof text - 1) > 0;
    if (descriptor >= 0)
        close(descriptor);
    const char *name_end = got ? strrchr(text, ')') : NULL;
    return name_end ? (int)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

typedef struct process_tree {
    lf_arena *arena;
    lf_list members;
    lf_map by_number;
} process_tree;

static void stop(process_tree *tree, int process)
{
    const int *kept = lf_list_add(tree->arena, &tree->members, &process, sizeof process);
    lf_map_put(tree->arena, &tree->by_number, &process, sizeof process, kept);
    if (kept)
        kill(process, SIGSTOP);
}

static void stop_children(process_tree *tree)
{
    DIR *all = opendir("/proc");
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        const int process = (int)strtol(entry->d_name, NULL, 10), parent = process > 0 ? parent_of(process) : 0;
        if (lf_map_get(&tree->by_number, &parent, sizeof parent) &&
            !lf_map_get(&tree->by_number, &process, sizeof process))
            stop(tree, process);
    }
    if (all)
        closedir(all);
}

/* All are stopped first, so that none takes the end of another, or of its pipe, for the end of the results. */
void lf_kill_process_tree(lf_arena *arena, int root)
{
    process_tree tree = {.arena = arena};
    stop(&tree, root);
    for (size_t known = 0; known < tree.members.count;) {
        known = tree.members.count;
        stop_children(&tree);
    }
    /* Children first: the system wakes a stopped group whose parent has gone. */
    for (size_t i = tree.members.count; i > 1; i--)
        kill(*LF_ITEMS(int, tree.members)[i - 1], SIGKILL);
    kill(root, SIGKILL);
}
