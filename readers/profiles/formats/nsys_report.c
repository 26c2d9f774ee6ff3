/* .nsys-rep and .qdrep, whose format is private to Nsight Systems. All that can be done is to say how to export one. */
#include "readers/profiles/profile.h"

static lf_likeness recognise(const char *head, size_t length)
{
    (void)length;
    return lf_after_prefix(head, "NVIDIA Tegra Profiler Report") ? LF_CERTAIN : LF_UNLIKE;
}

static lf_status explain(lf_source *source, lf_profile *profile, lf_error *error)
{
    (void)source, (void)error;
    profile->hides_launches = true;
    lf_profile_note(profile, "only Nsight Systems can open it, so run `nsys export --type sqlite FILE` and audit the "
                             ".sqlite file that it writes");
    return LF_OK;
}

const lf_profile_format lf_nsys_report_format = {"nsys-rep", recognise, explain, .vendor = LF_VENDOR_NVIDIA,
                                                 .takes_bytes = true};
