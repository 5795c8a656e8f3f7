ifeq ($(OS),Windows_NT)
$(error this needs Linux: clone the project inside a virtual machine with Debian 12, and run make there)
endif

JAR := target/numaresources-operator.jar
JAVA := .tools/jdk/lib/jvm/bin/java
SOURCES := pom.xml $(shell find src) $(wildcard crds/noderesourcetopologies*)

.NOTPARALLEL:
.PHONY: help demo demo-stop test quick e2e churn job-churn restore bench guest format jar image deploy crds bundle olm-images push replay clean

help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Run the whole stack on a lab cluster and show it at work (sudo)
	@.ci/as-root image -- .ci/demo

demo-stop: ## Stop the demo's cluster (sudo)
	@.ci/demo stop

test: ## Everything: linters, unit tests and end-to-end tests (sudo)
	@.ci/as-root quick image -- .ci/e2e $(TESTS)

quick: ## Linters, unit tests and golden tests
	.ci/lint
	.ci/mvn -Plint clean spotless:check package
	.ci/generated

e2e: ## End-to-end tests alone; TESTS="SomeIT OtherIT#method" picks some (sudo)
	@.ci/as-root image -- .ci/e2e $(TESTS)

churn: ## Every kind of fault under seeded churn on mixed nodes; SEED=n picks another run (sudo)
	@CHURN_SEED=$(or $(SEED),1) .ci/as-root image -- .ci/e2e LongFaultRun

job-churn: ## Ten minutes of short Jobs, init containers and resizes on a busy machine; SEED=n picks another run (sudo)
	@CHURN_SEED=$(or $(SEED),1) .ci/as-root image -- .ci/e2e JobChurnRun

restore: ## Restore etcd from a backup under the running stack, and see it recover (sudo)
	@.ci/as-root image -- .ci/e2e EtcdRestoreRun

bench: ## Print times to bind and rates at scale beside the default scheduler's, and footprints (sudo)
	@.ci/as-root image -- .ci/bench

guest: ## Check pinning and the exporter on cgroup v2 and a kernel's own NUMA zones, in QEMU (sudo)
	@.ci/as-root image -- .ci/guest .ci/guest-check

format: ## Format the Java sources
	.ci/mvn -q spotless:apply

jar: $(JAR) ## Build the jar, which bin/kubectl-numa runs

$(JAR): $(SOURCES)
	.ci/mvn -q -DskipTests package
	@touch $@

image: $(JAR) ## Write target/image.tar, with no container engine
	.ci/image

deploy: image ## Push the image to IMG and install the operator on your current cluster
	.ci/deploy "$(IMG)"

crds: ## Generate crds/ from the Java types
	.ci/crds

bundle: $(JAR) ## Generate the OLM bundle in bundle/
	.ci/bundle

olm-images: $(JAR) ## Write target/bundle-image.tar and target/catalog-image.tar
	.ci/olm-image bundle
	.ci/olm-image catalog

push: image ## Push the operator, bundle and catalog images to IMG
	@.ci/push "$(IMG)"

replay: $(JAR) ## Replay recorded kubelet decisions from FILE against the admission model
	@$(JAVA) -cp $(JAR) io.numaresources.cli.Replay "$(FILE)"

clean: ## Remove what was built
	rm -rf target
