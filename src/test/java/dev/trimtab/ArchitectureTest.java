package dev.trimtab;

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
import dev.trimtab.cluster.ApiServer;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("dev.trimtab");

    private static final String[] SCALERS = {
        "dev.trimtab.horizontal..",
        "dev.trimtab.vertical..",
        "dev.trimtab.nodes..",
        "dev.trimtab.resizer..",
        "dev.trimtab.predictive.."
    };

    /** A scaler is policy throughout, but for the packages that do its I/O. */
    private static final DescribedPredicate<JavaClass> POLICY = resideInAnyPackage(SCALERS)
            .and(DescribedPredicate.not(resideInAnyPackage("..live..", "..provider..", "..source..")))
            .or(resideInAnyPackage("dev.trimtab.model..", "dev.trimtab.decision..", "dev.trimtab.coordination.."));

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.trimtab.(**)").should().beFreeOfCycles().check(SOURCE);
        slices().matching("dev.trimtab.(*)..").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void scalersDoNotImportEachOther() {
        for (String scaler : SCALERS) {
            String[] others = Arrays.stream(SCALERS)
                    .filter(other -> !other.equals(scaler))
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(scaler)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(others)
                    .check(SOURCE);
        }
    }

    @Test
    void policiesDoNoInputOrOutput() {
        classes()
                .that(POLICY)
                .should()
                .onlyDependOnClassesThat(POLICY.or(resideInAnyPackage(
                        "java.lang..",
                        "java.util..",
                        "java.time..",
                        "java.math..",
                        "java.text..",
                        "java.nio.charset..",
                        "com.google.common..",
                        "com.google.errorprone.annotations..",
                        "org.ejml..",
                        "org.jspecify..")))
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
                .resideInAPackage("dev.trimtab.model..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("dev.trimtab..")
                        .and(DescribedPredicate.not(resideInAnyPackage("dev.trimtab.model.."))))
                .check(SOURCE);
    }

    @Test
    void everyWriteGoesThroughTheOneDoor() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.trimtab.actuation..",
                        "dev.trimtab.cluster..",
                        "dev.trimtab.sandbox..",
                        "dev.trimtab.bench..")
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
    void theControllerHasNoSandboxBranch() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.trimtab.sandbox..", "dev.trimtab.bench..", "dev.trimtab.cli")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.trimtab.sandbox..")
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
