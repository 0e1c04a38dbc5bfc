package io.fabrictwin.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.Random;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
    private static final String SCHEMAS = "io.fabrictwin.schemas..";
    private static final String COLLECTORS = "io.fabrictwin.collectors..";
    private static final String EMULATOR = "io.fabrictwin.emulator..";
    private static final String TWIN = "io.fabrictwin.twin..";
    private static final String ANALYTICS = "io.fabrictwin.analytics..";
    private static final String APP = "io.fabrictwin.app..";

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/schemas/wire/") && !location.contains("-test"))
            .importPackages("io.fabrictwin");

    @Test
    void eachModuleUsesOnlyThoseBelowIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("schemas")
                .definedBy(SCHEMAS)
                .layer("collectors")
                .definedBy(COLLECTORS)
                .layer("emulator")
                .definedBy(EMULATOR)
                .layer("twin")
                .definedBy(TWIN)
                .layer("analytics")
                .definedBy(ANALYTICS)
                .layer("app")
                .definedBy(APP)
                .whereLayer("schemas")
                .mayNotAccessAnyLayer()
                .whereLayer("collectors")
                .mayOnlyAccessLayers("schemas")
                .whereLayer("emulator")
                .mayOnlyAccessLayers("schemas")
                .whereLayer("twin")
                .mayOnlyAccessLayers("schemas")
                .whereLayer("analytics")
                .mayOnlyAccessLayers("schemas", "twin")
                .check(PRODUCT);
    }

    @Test
    void theEmulatorDoesNotShareTheTwinsQuantileCode() {
        noClasses()
                .that()
                .resideInAPackage(EMULATOR)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.fabrictwin.schemas.results..")
                .check(PRODUCT);
    }

    @Test
    void theTwinHasNoKafkaGrpcSqlOrSockets() {
        noClasses()
                .that()
                .resideInAPackage(TWIN)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "io.grpc..", "java.sql..", "java.net..", "com.clickhouse..")
                .check(PRODUCT);
    }

    @Test
    void theTwinHasNoThreadsWallClockOrUnseededChance() {
        noClasses()
                .that()
                .resideInAPackage(TWIN)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Clock.class)
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.util\\.concurrent\\.(.*Executor.*|ForkJoin.*|ThreadLocalRandom)")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(Math.class, "random")
                .orShould()
                .callConstructor(Random.class)
                .check(PRODUCT);
    }

    @Test
    void sqlStaysInStreamAnalytics() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ANALYTICS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "com.clickhouse..")
                .check(PRODUCT);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(PRODUCT)
                .filteredOn(type -> !type.getPackage().isAnnotatedWith(NullMarked.class))
                .extracting(type -> type.getPackageName())
                .isEmpty();
    }

    @Test
    void classesAreNamedForWhatTheyAre() {
        classes().should().haveNameNotMatching(".*(Manager|Helper|Utils?)").check(PRODUCT);
    }
}
