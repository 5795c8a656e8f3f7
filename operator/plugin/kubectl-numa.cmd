@echo off
rem The kubectl plugin for Windows. It needs Java 25 or later, in JAVA_HOME or on PATH.
setlocal
set "NUMA_JAVA=java"
if defined JAVA_HOME set "NUMA_JAVA=%JAVA_HOME%\bin\java"
set "NUMA_TIER=1"
if "%~1"=="simulate" set "NUMA_TIER=4"
"%NUMA_JAVA%" -XX:TieredStopAtLevel=%NUMA_TIER% -XX:+UseSerialGC -XX:MaxRAMPercentage=60 -XX:-UsePerfData --sun-misc-unsafe-memory-access=allow -jar "%~dp0numaresources-operator.jar" %*
exit /b %ERRORLEVEL%
