<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="16" tileheight="8" tilecount="10" columns="5">
 <image source="ground.png" width="80" height="16"/>
</tileset>
