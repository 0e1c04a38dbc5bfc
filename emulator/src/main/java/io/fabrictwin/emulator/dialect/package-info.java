/** How an emulated device spells its readings over gNMI and SNMP: natively, or as a vendor's system does. */
@NullMarked
package io.fabrictwin.emulator.dialect;

import org.jspecify.annotations.NullMarked;
