package io.numaresources;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import org.jspecify.annotations.NullMarked;

@AnalyzeClasses(packages = "io.numaresources", importOptions = ImportOption.DoNotIncludeTests.class)
final class ArchitectureTest {
    private static final String GENERATED = "io.numaresources.exporter.podresources";
    private static final String[] ROLES = {
        "io.numaresources.operator..",
        "io.numaresources.extender..",
        "io.numaresources.exporter..",
        "io.numaresources.cli.."
    };
    private static final DescribedPredicate<JavaClass> SHELL = JavaClass.Predicates.resideInAnyPackage(ROLES)
            .or(JavaClass.Predicates.resideInAPackage("io.numaresources.runtime.."));

    @ArchTest
    static final ArchRule THE_CORE_DOES_NO_IO = noClasses()
            .that(DescribedPredicate.not(SHELL))
            .should()
            .dependOnClassesThat(SHELL.or(JavaClass.Predicates.assignableTo(KubernetesClient.class))
                    .or(JavaClass.Predicates.resideInAnyPackage(
                            "io.fabric8.kubernetes.client.dsl..",
                            "io.javaoperatorsdk..",
                            "io.micrometer..",
                            "org.slf4j..",
                            "java.net..",
                            "java.nio.file..")));

    @ArchTest
    static final ArchRule THE_CORE_IS_TOLD_THE_TIME =
            noClasses().that(DescribedPredicate.not(SHELL)).should().callMethod(Instant.class, "now");

    @ArchTest
    static final ArchRule NO_ROLE_IMPORTS_ANOTHER = slices().matching("io.numaresources.(*)..")
            .that(DescribedPredicate.describe(
                    "are roles", slice -> slice.stream().anyMatch(JavaClass.Predicates.resideInAnyPackage(ROLES))))
            .should()
            .notDependOnEachOther();

    @ArchTest
    static final ArchRule PACKAGES_HAVE_NO_CYCLES =
            slices().matching("io.numaresources.(*)..").should().beFreeOfCycles();

    @ArchTest
    static final ArchRule EVERY_PACKAGE_IS_TYPED_FOR_NULLS = classes()
            .that()
            .resideOutsideOfPackage(GENERATED)
            .should(ArchCondition.from(DescribedPredicate.describe(
                    "be in a @NullMarked package", type -> type.getPackage().isAnnotatedWith(NullMarked.class))));

    @ArchTest
    static final ArchRule ONLY_THE_KUBELET_MODEL_USES_ITS_MANAGERS = classes()
            .that()
            .resideInAPackage("io.numaresources.kubelet.*manager")
            .should()
            .onlyHaveDependentClassesThat()
            .resideInAnyPackage("io.numaresources.kubelet..", "io.numaresources.scheduling.fastpath");

    @ArchTest
    static final ArchRule ONLY_THE_CACHE_TOUCHES_ITS_ENTRIES =
            classes().that().haveSimpleName("NodeEntry").should().bePackagePrivate();

    @ArchTest
    static void noClassNameOccursTwice(JavaClasses classes) {
        assertThat(classes.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getPackageName().equals(GENERATED))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    private ArchitectureTest() {}
}
