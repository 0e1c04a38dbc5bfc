package io.fabrictwin.formats.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.schemas.input.BadInputException;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    @Test
    void rangesKeepTheirPadding() {
        assertThat(HostList.expand("gpu-[001-003,009],n[9-10],login"))
                .containsExactly("gpu-001", "gpu-002", "gpu-003", "gpu-009", "n9", "n10", "login");
    }

    @Test
    void severalBracketsMultiply() {
        assertThat(HostList.expand("r[1-2]-n[1,3].ib")).containsExactly("r1-n1.ib", "r1-n3.ib", "r2-n1.ib", "r2-n3.ib");
    }

    @Test
    void namesThatGoOnAfterTheirNumberAreListedWhole() {
        assertThat(HostList.compress(List.of("gpu10-ib", "gpu1-ib", "gpu2-ib"))).isEqualTo("gpu1-ib,gpu2-ib,gpu10-ib");
    }

    @Test
    void neighboursAreWrittenAsRanges() {
        assertThat(HostList.compress(List.of("gpu-009", "gpu-002", "gpu-001", "gpu-003", "n10", "n9", "x7")))
                .isEqualTo("gpu-[001-003,009],n[9-10],x7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"gpu-[001-00", "gpu-1]", "gpu-[4-1]", "gpu-[]", "gpu-[a]", "g[1-999999999]", "a[1-999]b[1-999]"})
    void aMalformedOrHugeListIsRefused(String list) {
        assertThatThrownBy(() -> HostList.expand(list))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(list);
    }

    @Property(tries = 200, seed = "3")
    void aCompressedListExpandsToTheSameHosts(@ForAll("hosts") Set<String> hosts) {
        assertThat(HostList.expand(HostList.compress(hosts))).containsExactlyInAnyOrderElementsOf(hosts);
    }

    @Provide
    Arbitrary<Set<String>> hosts() {
        return Combinators.combine(
                        Arbitraries.of("gpu-%d", "gpu-%02d", "r2-n%03d.ib", "login"),
                        Arbitraries.integers().between(0, 12))
                .as((format, number) -> String.format(format, number))
                .set()
                .ofMaxSize(25);
    }
}
