<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.fabrictwin</groupId>
    <artifactId>fabric-twin</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>operations</artifactId>
  <description>The operator's questions and actions: status, jobs, cabling, maintenance and alerts.</description>

  <dependencies>
    <dependency>
      <groupId>io.fabrictwin</groupId>
      <artifactId>formats</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabrictwin</groupId>
      <artifactId>stream-analytics</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabrictwin</groupId>
      <artifactId>twin-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.spullara.mustache.java</groupId>
      <artifactId>compiler</artifactId>
      <version>0.9.14</version>
    </dependency>
    <dependency>
      <groupId>io.fabrictwin</groupId>
      <artifactId>embedded</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabrictwin</groupId>
      <artifactId>emulator</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The servers and runs that tests share. A build without tests makes no such jar. -->
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.fabrictwin</groupId>
          <artifactId>stream-analytics</artifactId>
          <type>test-jar</type>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
