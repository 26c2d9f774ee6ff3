/* compare known|features|libraries FILE.ptx prints a line for each launch, which ends in "same" or in what is wrong. */
#include "compare.h"

#include <fstream>
#include <sstream>
#include <string>

extern "C" {
#include "tests/support/interpret.h"
#include "tests/support/random.h"
}

namespace
{
struct allowance {
    size_t real_bytes;
    double margin;
};
using contents = std::vector<std::string>;

std::string ptx;
std::vector<test_buffer> buffers;
std::vector<allowance> allowances;
uint64_t seed = 1;

contents save()
{
    contents saved;
    for (const test_buffer &buffer : buffers)
        saved.emplace_back(static_cast<char *>(buffer.data), buffer.size);
    return saved;
}

void restore(const contents &saved)
{
    for (size_t i = 0; i < buffers.size(); i++)
        memcpy(buffers[i].data, saved[i].data(), buffers[i].size);
}

bool is_near(const char *found, const char *expected, allowance allowed)
{
    const auto real = [&](const char *at) {
        return allowed.real_bytes == 4 ? *(const float *)at : *(const double *)at;
    };
    const double a = real(found), b = real(expected);
    return (isnan(a) && isnan(b)) || (isfinite(b) && fabs(a - b) <= allowed.margin * max(fabs(b), 1.0));
}

std::string difference(const contents &found, const contents &expected)
{
    for (size_t i = 0; i < found.size(); i++) {
        const size_t step = max<size_t>(allowances[i].real_bytes, 1);
        for (size_t at = 0; at < found[i].size(); at += step)
            if (memcmp(&found[i][at], &expected[i][at], step) != 0 &&
                (step == 1 || !is_near(&found[i][at], &expected[i][at], allowances[i])))
                return "byte " + std::to_string(at) + " of an array of " + std::to_string(found[i].size()) + " differs";
    }
    return "";
}
} // namespace

uint64_t random_bits()
{
    return uint64_t(random_between(&seed, 0, UINT32_MAX)) << 32 | random_between(&seed, 0, UINT32_MAX);
}

void *new_array(size_t bytes, size_t real_bytes, double margin)
{
    buffers.push_back({calloc(bytes, 1), bytes, nullptr});
    allowances.push_back({real_bytes, margin});
    return buffers.back().data;
}

void supply(const char *variable, void *data, size_t bytes)
{
    buffers.push_back({data, bytes, variable});
    allowances.push_back({});
}

void compare(const char *kernel, launch shape, const std::vector<const void *> &arguments,
             const std::function<void()> &host)
{
    const contents before = save();
    host();
    const contents expected = save();
    std::string trouble = expected == before ? "the host wrote nothing" : "";
    /* The second time, all that may not matter is different. */
    for (int other = 0; other < 2 && trouble.empty(); other++) {
        restore(before);
        const test_launch request = {.ptx = ptx.c_str(),
                                     .kernel = kernel,
                                     .grid = {shape.grid.x, shape.grid.y, shape.grid.z},
                                     .block = {shape.block.x, shape.block.y, shape.block.z},
                                     .dynamic_smem = shape.dynamic_smem,
                                     .arguments = arguments.data(),
                                     .buffers = buffers.data(),
                                     .buffer_count = buffers.size(),
                                     .workers = other ? 3 : 1,
                                     .backwards = other == 1,
                                     .scalar = other == 1};
        const test_outcome *outcome = test_interpret(&request);
        const bool excused = shape.waits_on_flags && strstr(outcome->trouble, "a race");
        trouble = *outcome->trouble && !excused ? outcome->trouble : difference(save(), expected);
        lf_free(outcome);
    }
    printf("%s %s\n", kernel, trouble.empty() ? "same" : trouble.c_str());
    for (const test_buffer &buffer : buffers)
        if (!buffer.variable)
            free(buffer.data);
    buffers.clear();
    allowances.clear();
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    std::stringstream text;
    text << std::ifstream(argv[2]).rdbuf();
    ptx = text.str();
    const std::string group = argv[1];
    group == "known" ? compare_known_kernels() : group == "features" ? compare_features() : compare_libraries();
}
