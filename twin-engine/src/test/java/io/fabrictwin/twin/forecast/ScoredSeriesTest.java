package io.fabrictwin.twin.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Forecast;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

class ScoredSeriesTest {
    private static final long SECOND = 1_000_000_000L;

    @Test
    void aJobWhosePeriodBeatsAgainstTheWindowIsForecastFarBetterThanSameAsNow() {
        List<Forecast> scored = scored(window -> (window / 3.37) % 1 < 0.4 ? 900 : 10);

        assertThat(mean(scored, Forecast::getError)).isLessThan(0.25 * mean(scored, Forecast::getSameAsNowError));
    }

    @Test
    void noiseAboutALevelIsForecastBetterAndHeldByTheBand() {
        Random random = new Random(1);
        List<Forecast> scored = scored(window -> 100 * Math.exp(0.2 * random.nextGaussian()));

        assertThat(mean(scored, Forecast::getError)).isLessThan(0.85 * mean(scored, Forecast::getSameAsNowError));
        assertThat(mean(scored, forecast -> holds(forecast.getPredicted(), forecast.getActual()) ? 1 : 0))
                .isBetween(0.85, 0.95);
    }

    @Test
    void aRandomWalkIsForecastNoWorseThanSameAsNow() {
        Random random = new Random(2);
        double[] level = {100};
        List<Forecast> scored = scored(window -> level[0] *= Math.exp(0.1 * random.nextGaussian()));

        assertThat(mean(scored, Forecast::getError)).isLessThan(1.05 * mean(scored, Forecast::getSameAsNowError));
    }

    @Test
    void theFirstForecastsClaimNoBound() {
        List<Forecast> all = new ArrayList<>();
        new ScoredSeries("", "p99_ns", 1).close(new Window(SECOND, SECOND), Estimates.measured(5), all::add);

        assertThat(all)
                .singleElement()
                .matches(forecast -> !forecast.getPredicted().hasHigh());
    }

    @Test
    void aMissingWindowIsNeitherScoredNorForecastFrom() {
        ScoredSeries series = new ScoredSeries("", "p99_ns", 3);
        series.close(new Window(SECOND, SECOND), Estimates.measured(5), forecast -> {});
        List<Forecast> all = new ArrayList<>();

        series.close(new Window(2 * SECOND, SECOND), Estimate.getDefaultInstance(), all::add);

        assertThat(all).isEmpty();
    }

    private static List<Forecast> scored(IntToDoubleFunction value) {
        ScoredSeries series = new ScoredSeries("", "p99_ns", 3);
        List<Forecast> all = new ArrayList<>();
        for (int window = 1; window <= 600; window++) {
            series.close(
                    new Window(window * SECOND, SECOND), Estimates.measured(value.applyAsDouble(window)), all::add);
        }
        return all.stream().filter(Forecast::hasActual).toList();
    }

    private static boolean holds(Estimate band, double actual) {
        return band.getLow() <= actual && (!band.hasHigh() || actual <= band.getHigh());
    }

    private static double mean(List<Forecast> scored, ToDoubleFunction<Forecast> figure) {
        return scored.stream().mapToDouble(figure).average().orElseThrow();
    }
}
