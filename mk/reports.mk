# make reports   renews tests/reports after a change that is meant to alter them

.PHONY: reports
reports: $(BUILD)/launchfit
	python3 scripts/reports.py $<
