package dev.trimtab;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.context.ScalerController;
import dev.trimtab.scaler.predictive.source.Subject;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("dev.trimtab");

    private static final DescribedPredicate<JavaClass> CONTROLLER = describe(
            "a scaler's controller",
            type -> type.getName().matches("dev\\.trimtab\\.scaler\\.\\w+\\.\\w+Controller(\\$.*)?"));

    /** A scaler is policy throughout, but for its controller and the packages that do its I/O. */
    private static final DescribedPredicate<JavaClass> POLICY = resideInAnyPackage(
                    "dev.trimtab.core..", "dev.trimtab.scaler..")
            .and(not(resideInAnyPackage("..live..", "..provider..", "..source..")))
            .and(not(CONTROLLER));

    private static final DescribedPredicate<JavaClass> PURE_LIBRARY = resideInAnyPackage(
            "java.lang..",
            "java.util..",
            "java.time..",
            "java.math..",
            "java.text..",
            "java.nio.charset..",
            "com.google.common..",
            "com.google.errorprone.annotations..",
            "com.google.re2j..",
            "org.ejml..",
            "com.cronutils..",
            "dev.cel..",
            "org.jspecify..");

    @Test
    void eachFolderImportsOnlyThoseAboveIt() {
        List<String> layers = List.of("api", "core", "platform", "scaler", "runtime", "tools", "cli");
        classes()
                .should()
                .resideInAnyPackage(layers.stream()
                        .map(layer -> "dev.trimtab." + layer + "..")
                        .toArray(String[]::new))
                .check(SOURCE);
        for (int above = 1; above < layers.size(); above++) {
            noClasses()
                    .that()
                    .resideInAPackage("dev.trimtab." + layers.get(above - 1) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layers.stream()
                            .skip(above)
                            .map(layer -> "dev.trimtab." + layer + "..")
                            .toArray(String[]::new))
                    .check(SOURCE);
        }
    }

    /** A controller stands beside its scaler, and above all of that scaler's packages. */
    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.trimtab.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(CONTROLLER, alwaysTrue())
                .check(SOURCE);
        slices().matching("dev.trimtab.platform.(*)..")
                .should()
                .beFreeOfCycles()
                .check(SOURCE);
    }

    @Test
    void scalersDoNotImportEachOther() {
        slices().matching("dev.trimtab.scaler.(*)..")
                .should()
                .notDependOnEachOther()
                .check(SOURCE);
    }

    @ParameterizedTest
    @CsvSource({
        "horizontal, Horizontal",
        "vertical, Vertical",
        "nodes, Node",
        "resizer, Resizer",
        "predictive, Predictive"
    })
    void everyScalerHasAControllerAndAPureEntryPoint(String folder, String name) {
        assertThat(SOURCE.get("dev.trimtab.scaler." + folder + "." + name + "Controller")
                        .isAssignableTo(ScalerController.class))
                .isTrue();
        assertThat(POLICY.test(SOURCE.get("dev.trimtab.scaler." + folder + "." + name + "Scaler")))
                .isTrue();
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(SOURCE.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .filter(type -> !type.getPackageName().endsWith(".wire"))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void policiesDoNoInputOrOutput() {
        classes()
                .that(POLICY.and(not(resideInAnyPackage("..spec.."))))
                .should()
                .onlyDependOnClassesThat(POLICY.or(PURE_LIBRARY))
                .check(SOURCE);
    }

    @Test
    void specsAreOnlyDecoded() {
        classes()
                .that()
                .resideInAPackage("..spec..")
                .should()
                .onlyDependOnClassesThat(POLICY.or(PURE_LIBRARY)
                        .or(equivalentTo(Kind.class))
                        .or(equivalentTo(Subject.class))
                        .or(resideInAnyPackage(
                                "dev.trimtab.api..",
                                "dev.trimtab.platform.cluster.decode..",
                                "com.fasterxml.jackson..",
                                "io.quarkus.runtime.annotations..",
                                "io.fabric8.kubernetes.api.model..")))
                .check(SOURCE);
    }

    @Test
    void policiesReadNoClock() {
        noClasses()
                .that(POLICY)
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, InstantSource.class, Thread.class)
                .check(SOURCE);
    }

    @Test
    void theModelImportsNothingOfOurs() {
        noClasses()
                .that()
                .resideInAPackage("dev.trimtab.core.model..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("dev.trimtab..")
                        .and(DescribedPredicate.not(resideInAnyPackage("dev.trimtab.core.model.."))))
                .check(SOURCE);
    }

    @Test
    void everyWriteGoesThroughTheOneDoor() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.trimtab.platform.actuation..", "dev.trimtab.platform.cluster..")
                .should()
                .callMethod(
                        ApiServer.class,
                        "send",
                        String.class,
                        String.class,
                        String.class,
                        JsonNode.class,
                        Duration.class)
                .check(SOURCE);
    }

    @Test
    void whatPicocliBindsWorksInTheNativeExecutable() {
        fields().that()
                .areAnnotatedWith(Option.class)
                .or()
                .areAnnotatedWith(Mixin.class)
                .or()
                .areAnnotatedWith(Parameters.class)
                .should()
                .beDeclaredInClassesThat()
                .areAnnotatedWith(RegisterForReflection.class)
                .check(SOURCE);
    }

    /** NullAway checks only what is marked. Generated code has no package description. */
    @Test
    void everyPackageIsNullMarked() {
        assertThat(SOURCE.stream()
                        .map(JavaClass::getPackage)
                        .distinct()
                        .filter(folder -> Files.isDirectory(
                                Path.of("src/main/java", folder.getName().replace('.', '/')))))
                .isNotEmpty()
                .allSatisfy(folder -> assertThat(folder.isAnnotatedWith(NullMarked.class))
                        .as(folder.getName())
                        .isTrue());
    }
}
