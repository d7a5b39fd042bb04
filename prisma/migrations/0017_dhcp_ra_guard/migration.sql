ALTER TABLE "interfaces" ADD COLUMN "dhcp_ra_guard" BOOLEAN NOT NULL DEFAULT true;
