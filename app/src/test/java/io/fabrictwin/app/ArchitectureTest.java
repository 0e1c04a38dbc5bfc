package io.fabrictwin.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.Clock;
import java.time.Instant;
import java.util.Random;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules of docs/design/architecture.md. */
class ArchitectureTest {

    private static final String EMULATOR = "io.fabrictwin.emulator..";
    private static final String TWIN = "io.fabrictwin.twin..";
    private static final String ANALYTICS = "io.fabrictwin.analytics..";

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/wire/")
                    && !location.contains("/test-classes/")
                    && !location.contains("-tests.jar"))
            .importPackages("io.fabrictwin");

    @ParameterizedTest
    @CsvSource({
        "schemas, ''",
        "gnmi, ''",
        "embedded, ''",
        "formats, schemas",
        "collectors, schemas|formats|gnmi",
        "emulator, schemas|formats|gnmi",
        "twin, schemas",
        "analytics, schemas|twin",
        "operations, schemas|formats|twin|analytics"
    })
    void eachModuleUsesOnlyThoseBelowIt(String module, String below) {
        noClasses()
                .that()
                .resideInAPackage("io.fabrictwin." + module + "..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("io\\.fabrictwin\\.(?!(" + module + "|" + below + ")\\.).*")
                .allowEmptyShould(module.equals("gnmi"))
                .check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.fabrictwin.(**)").should().beFreeOfCycles().check(PRODUCT);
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
