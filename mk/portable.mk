# make portable    build/launchfit-portable: one file for a node that can install nothing
# It needs micromamba, or a SYSROOT of your own.
#
# The C library alone stays dynamic, since the vendors' drivers can be loaded only through the system's own loader.
# Linking against an old one makes any call that it lacks an error here, and not on the node.

PORTABLE_GLIBC ?= 2.17
GLIBC_PREFIX := $(or $(LAUNCHFIT_TOOLS),$(abspath $(BUILD))/tools)/glibc-$(PORTABLE_GLIBC)
MACHINE := $(shell uname -m)
SYSROOT ?= $(GLIBC_PREFIX)/$(MACHINE)-conda-linux-gnu/sysroot
STATIC_LIBS = $(filter-out -Wl% -ldl -lm,$(LIBS)) -llzma -lbz2 -lnettle

.PHONY: portable
portable: $(BUILD)/launchfit-portable

$(SYSROOT):
	micromamba create --yes --quiet --prefix $(GLIBC_PREFIX) -c conda-forge \
	    sysroot_linux-$(MACHINE:x86_64=64)=$(PORTABLE_GLIBC)

# -B puts the sysroot's start-up files and libraries before the compiler's own. Debian's libmpack.a cannot go in a PIE.
$(BUILD)/launchfit-portable: $(CLI_OBJECTS) $(LIBRARY) mk/portable/old_glibc.c | $(SYSROOT)
	@echo "  link $@"
	@$(LINK) $(WARNINGS) -s -no-pie --sysroot=$(SYSROOT) -B$(SYSROOT)/usr/lib64 -o $@ $^ \
	    -Wl,-Bstatic $(STATIC_LIBS) -Wl,-Bdynamic -ldl -lm
