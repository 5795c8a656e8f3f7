ifeq ($(OS),Windows_NT)
$(error this needs Linux: clone the project inside a virtual machine with Debian 12, and run make there)
endif

JAR := target/numaresources-operator.jar
SOURCES := pom.xml $(shell find src/main src/tools) $(wildcard crds/*.yaml)

.NOTPARALLEL:
.PHONY: help demo demo-stop test quick e2e churn job-churn priority-churn restore upgrade bench guest format jar image lab-image deploy crds bundle olm-images push dist release replay clean

help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Run the whole stack on a lab cluster and show it at work (sudo)
	@hack/as-root lab-image -- hack/demo

demo-stop: ## Stop the demo's cluster (sudo)
	@hack/demo stop

test: ## Everything: linters, unit tests and end-to-end tests (sudo)
	@hack/as-root quick lab-image dist -- hack/e2e $(TESTS)

quick: ## Linters, unit tests and golden tests
	hack/lint
	hack/mvn -Plint clean spotless:check package
	hack/generated

e2e: ## End-to-end tests alone; TESTS="SomeIT OtherIT#method" picks some (sudo)
	@hack/as-root lab-image dist -- hack/e2e $(TESTS)

churn: ## Every kind of fault under seeded churn on mixed nodes; SEED=n picks another run (sudo)
	@CHURN_SEED=$(or $(SEED),1) hack/as-root lab-image -- hack/e2e LongFaultRun

job-churn: ## Ten minutes of short Jobs, init containers and resizes on a busy machine; SEED=n picks another run (sudo)
	@CHURN_SEED=$(or $(SEED),1) hack/as-root lab-image -- hack/e2e JobChurnRun

priority-churn: ## Preemptors and gangs on full nodes, with the leader killed halfway; SEED=n picks another run (sudo)
	@CHURN_SEED=$(or $(SEED),1) hack/as-root lab-image -- hack/e2e PriorityChurnRun

restore: ## Restore etcd from a backup under the running stack, and see it recover (sudo)
	@hack/as-root lab-image -- hack/e2e EtcdRestoreRun

upgrade: ## Install the last release from git's history, and upgrade it under churn (sudo)
	hack/last-release
	@hack/as-root lab-image dist -- hack/e2e UpgradeRun

bench: ## Print times to bind and rates at scale beside the default scheduler's, and footprints (sudo)
	@hack/as-root lab-image -- hack/bench

guest: ## Check pinning and the exporter on cgroup v2 and a kernel's own NUMA zones, in QEMU (sudo)
	@hack/as-root lab-image -- hack/guest hack/guest-check

format: ## Format the Java sources
	hack/mvn -q spotless:apply

jar: $(JAR) ## Build the jar, which bin/kubectl-numa runs

# The image takes all of target/lib, so a library that pom.xml no longer names must not stay there.
$(JAR): $(SOURCES)
	@$(if $(filter pom.xml,$?),rm -rf target/lib)
	hack/mvn -q -Dmaven.test.skip package
	@touch $@

image: $(JAR) ## Write target/image.tar, with no container engine
	hack/image "$(BASE_IMAGE)"

lab-image: $(JAR) ## The same on the lab's own base, which needs no registry
	hack/image lab

deploy: $(JAR) ## Push the image to IMG and install the operator on your current cluster
	hack/deploy "$(IMG)"

crds: ## Generate crds/ from the Java types
	hack/crds

bundle: $(JAR) ## Generate the OLM bundle in bundle/
	hack/bundle

olm-images: $(JAR) ## Write target/bundle-image.tar and target/catalog-image.tar
	hack/olm-image bundle
	hack/olm-image catalog

push: $(JAR) ## Push the operator, bundle and catalog images to IMG
	@hack/push "$(IMG)"

dist: $(JAR) ## Write install.yaml, the chart, the plugin and their checksums to target/dist/, for the image IMG
	hack/dist "$(IMG)"

release: $(JAR) ## Push the images and the chart to IMG, and write target/dist/ for them
	@hack/release "$(IMG)"

replay: $(JAR) ## Replay recorded kubelet decisions from FILE against the admission model
	@hack/tools jdk
	@"$$(hack/java-home)/bin/java" -cp $(JAR):target/tool-classes io.numaresources.replay.Replay "$(FILE)"

clean: ## Remove what was built
	rm -rf target
