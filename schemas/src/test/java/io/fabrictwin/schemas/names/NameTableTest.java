package io.fabrictwin.schemas.names;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameTableTest {
    @ParameterizedTest
    @CsvSource(nullValues = "none", textBlock = """
            Ethernet1/47,               Eth1/47
            et1/47,                     Eth1/47
            Ethernet 1/47,              Eth1/47
            Ethernet1/4,                none
            Ethernet1/47/1,             none
            Hu0/0/0/1,                  HundredGigE0/0/0/1
            FH0/0/0/1,                  FourHundredGigE0/0/0/1
            Te0/0/0/1,                  none
            et-0/0/2.0,                 et-0/0/2
            et-0/0/2.5,                 none
            xe-0/0/2,                   none
            506,                        et-0/0/2
            00:1C:73:AA:BB:01,          et-0/0/2
            001c.73aa.bb01,             et-0/0/2
            00-1c-73-aa-bb-02,          none
            uplink,                     none
            F9,                         none
            fab-9,                      fab-9
            9,                          none
            """)
    void aPortIsFoundByAnySpellingThatFitsItAlone(String spelling, String name) {
        NameTable ports = NameTable.ofPorts();
        List.of("HundredGigE0/0/0/1", "FourHundredGigE0/0/0/1", "fab-9", "fe9").forEach(ports::add);
        ports.put("Eth1/47", List.of("uplink", "fab-9"));
        ports.put("et-0/0/2", List.of("uplink", "506", "00:1c:73:aa:bb:01"));

        assertThat(ports.find(spelling)).isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource(nullValues = "none", textBlock = """
            SPINE-A,                    spine-a
            spine-a.example.net,        spine-a
            spine-a.example.net.,       spine-a
            spine_a,                    spine-a
            spine-ab,                   none
            spine-b,                    spine-b.dc1.example.net
            spine-b.dc1,                spine-b.dc1.example.net
            spine-b.dc2.example.net,    none
            spine-b.dc,                 none
            spine-c,                    none
            spine-c.dc2.example.net,    spine-c.dc2
            spine-d.dc1.example.net,    spine-d
            spine-d.dc2.example.net,    none
            leaf-1.example.net,         192.0.2.1
            192.0.2.2,                  none
            lc1.example.net/asic1,      lc1/asic1
            lc1/asic2,                  none
            """)
    void aDeviceIsFoundWithOrWithoutItsDomainButNeverInAnother(String spelling, String name) {
        NameTable devices = NameTable.ofDevices();
        List.of("spine-a", "spine-b.dc1.example.net", "spine-c.dc1", "spine-c.dc2", "lc1/asic1")
                .forEach(devices::add);
        devices.put("spine-d", List.of("spine-d.dc1.example.net"));
        devices.put("192.0.2.1", List.of("leaf-1"));

        assertThat(devices.find(spelling)).isEqualTo(name);
    }
}
